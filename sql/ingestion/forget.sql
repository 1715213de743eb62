-- One salt serves an index, because each salt costs a hash of every arriving id.
insert into _collodb.forgotten
select salt, sha256(salt || doc_id) as id_hash, max(commit)
from temp.removed_ids
left join _collodb.removals using (doc_id)
cross join (select coalesce(min(salt), $salt) as salt from _collodb.forgotten)
where id_hash not in (select hash from _collodb.forgotten)
group by all;

delete from _collodb.removals where doc_id in (from temp.removed_ids);
delete from _collodb.mentions where doc_id in (from temp.removed_ids);
delete from _collodb.gaps where doc_id in (from temp.removed_ids);

-- The name of a file that is one document is that document's id.
delete from _collodb.bookmarks where id_prefix || source in (from temp.removed_ids);
