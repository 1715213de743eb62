delete from _collodb.words where id > 0;
