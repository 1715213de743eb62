insert into _collodb.forgotten
select distinct salt, hash, null::bigint from theirs anti join _collodb.forgotten using (hash);

-- The new documents may name a file that no longer holds them.
update _collodb.bookmarks set is_synced = false where $has_changed;
