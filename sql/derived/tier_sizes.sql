select
    (select count(*) from _collodb.base) as base,
    (select count(*) from _collodb.recent) as recent,
    (select count(*) from _collodb.pending) as pending;
