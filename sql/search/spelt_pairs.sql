-- The counted `pairs` of word ids in some documents, with their words as they are shown. Beyond a
-- document's 3,000 commonest pairs, only the first words are kept.
with kept as (
    select doc, w1, if(place <= 3000, w2, 0) as w2, sum(freq)::bigint as freq
    from (select *, count(*) over (partition by doc order by freq desc) as place from pairs)
    group by all
)

select
    doc, a.id, coalesce(a.label, a.word) as word, coalesce(z.label, z.word) as next, kept.freq,
    a.doc_freq
from kept
join _collodb.words as a on a.id = w1
join _collodb.words as z on z.id = w2
order by doc, 3, 4;
