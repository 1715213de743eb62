update _collodb.documents
set sources = list_filter(sources, lambda source: not list_contains(lost, source))
from temp.dropped
where documents.doc_id = dropped.doc_id and not is_gone;

-- A document whose version has gone from its file goes back to that of the files it has left.
insert into _collodb.gaps
select source, doc_id, 'wanted', null
from (
    select doc_id, unnest(sources) as source
    from _collodb.documents
    semi join (from temp.dropped where has_lost_origin) using (doc_id)
)
semi join _collodb.bookmarks using (source)
anti join temp.seen using (doc_id, source);
