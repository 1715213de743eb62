-- How often each word, and each word after it, occurs in the documents `wanted`. Beyond a document's
-- 3,000 commonest pairs, only the first words are kept.
with tokens as (
    select doc, unnest(words) as w1, unnest(words[2:]) as w2
    from _collodb.sentences
    where doc in (from (select unnest(list(doc)) as doc from wanted) where doc >= 0)
),

pairs as (
    select doc, w1, w2, count(*) as freq from tokens where w1 > 0 group by all
),

kept as materialized (
    select doc, w1, if(place <= 3000, w2, 0) as w2, sum(freq)::bigint as freq
    from (select *, count(*) over (partition by doc order by freq desc) as place from pairs)
    group by all
),

spelt as materialized (
    select id, coalesce(label, word) as word, doc_freq
    from _collodb.words
    where id in (from (select unnest(list(distinct w1) || [0]) as id from kept) where id >= 0)
)

select doc, a.id, a.word, z.word as next, kept.freq, a.doc_freq
from kept
join spelt as a on a.id = w1
join spelt as z on z.id = w2
order by doc, 3, 4;
