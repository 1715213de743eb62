-- Where the word ids `sought` stand in the documents `wanted`. `key` packs `doc` and `sentence`.
with tokens as (
    select doc << 32 | sentence as key, unnest(words) as id, generate_subscripts(words, 1) as place
    from _collodb.sentences
    where doc in (from (select unnest(list(doc)) as doc from wanted) where doc >= 0)
)

-- A bare `in` would be a join that may hash the text.
from tokens where coalesce(id in (select id from sought), false);
