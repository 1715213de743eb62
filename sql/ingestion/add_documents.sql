insert into _collodb.documents
select
    doc, doc_id, [source], tokens, language, metadata, digest, text_digest, stamp,
    _collodb.next_commit()
from temp.plan
join lengths using (doc)
order by doc;

delete from _collodb.removals
where doc_id in (select doc_id from temp.plan semi join lengths using (doc));
