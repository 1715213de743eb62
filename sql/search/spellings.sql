-- How the words `wanted` are shown.
select id, coalesce(label, word) as word
from _collodb.words
where id in (from (select unnest(list(id)) as id from wanted) where id >= 0);
