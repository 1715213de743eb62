create or replace temp table lifted as
select doc_id, sha256(salt || doc_id) as hash
from ids, (select distinct salt from _collodb.forgotten)
where hash in (select hash from _collodb.forgotten);

delete from _collodb.forgotten where hash in (select hash from temp.lifted);

-- Nothing says which file had the id, so the next ingest looks for it in each.
insert into _collodb.gaps
select distinct source, doc_id, 'wanted', null::blob from _collodb.bookmarks, temp.lifted;

select doc_id from ids anti join temp.lifted using (doc_id) order by doc_id;
