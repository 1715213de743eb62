create or replace temp table removed_ids as
select doc_id from _collodb.documents semi join temp.leaving using (doc)
union
select doc_id from ids;

insert into _collodb.gaps
select source, doc_id, 'removed', null
from (select doc_id, unnest(sources) as source from _collodb.documents semi join temp.leaving using (doc))
semi join _collodb.bookmarks using (source);
