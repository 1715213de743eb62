-- The text of the sentences `wanted`, whose `key` packs `doc` and `sentence`.
select doc << 32 | sentence as key, text
from _collodb.sentences
where doc in (from (select unnest(list(key >> 32)) as doc from wanted) where doc >= 0)
    and coalesce((doc << 32 | sentence) in (select key from wanted), false);
