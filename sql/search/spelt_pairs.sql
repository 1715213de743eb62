-- The counted `pairs` of word ids in some documents, with their words as they are shown.
select
    doc, a.id, coalesce(a.label, a.word) as word, coalesce(z.label, z.word) as next, pairs.freq,
    a.doc_freq
from pairs
join _collodb.words as a on a.id = w1
join _collodb.words as z on z.id = w2
order by doc, 3, 4;
