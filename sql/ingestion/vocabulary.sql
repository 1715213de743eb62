select id, word from _collodb.words order by id;
