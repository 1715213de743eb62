-- The first hits in the order of a context. Spelling a context out is costly, so the nearest word
-- first rules out the hits that cannot come within the limit.
with nearest as (
    select id, coalesce(lower(coalesce(label, word)), '') as key, times
    from (select id, count(*) as times from temp.found group by id)
    left join _collodb.words using (id)
),

leading_words as (
    select id
    from nearest
    qualify $limit is null
        or sum(times) over (order by key) - sum(times) over (partition by key) < $limit
),

contenders as (
    from temp.found semi join leading_words on found.id is not distinct from leading_words.id
)

select doc_id, doc, sentence, position
from _collodb.contexts(contenders, $left, $right)
join _collodb.documents using (doc)
order by list_transform({context}, lambda word: lower(word)), doc_id, sentence, position
limit $limit;
