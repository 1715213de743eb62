-- How often each word, and each word after it, occurs in some documents.
with pairs as (
    select doc, unnest(words) as w1, unnest(words[2:]) as w2
    from _collodb.sentences
    where doc in ({docs})
),

counted as (
    select doc, w1, w2, count(*) as freq from pairs where w1 > 0 group by all
)

select doc, a.word as word, z.word as next, counted.freq, a.doc_freq
from counted
join _collodb.words as a on a.id = w1
join _collodb.words as z on z.id = w2
order by doc;
