delete from _collodb.base;
delete from _collodb.recent;
delete from _collodb.pending;
delete from _collodb.spellings;
delete from _collodb.words where id > 0;
