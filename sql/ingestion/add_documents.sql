insert into _collodb.documents by name
select
    doc, doc_id, sources, tokens, language, metadata, digest, text_digest, stamp,
    _collodb.next_commit() as commit
from entering
join described using (doc)
order by doc;

delete from _collodb.removals where doc_id in (select doc_id from entering);

-- A row from elsewhere has filled the gap, and an older one must not undo it.
delete from _collodb.gaps
using entering
where gaps.doc_id = entering.doc_id and source != sources[1] and reason != 'wanted';
