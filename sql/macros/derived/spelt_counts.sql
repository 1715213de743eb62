-- One row an n-gram, with its text and the counts of its first and last words.
create or replace macro _collodb.spelt_counts() as table
with known as materialized (
    select id, nullif(coalesce(label, word), '') as word, freq
    from _collodb.words
    where freq > 0 or id = 0
)

select
    concat_ws(' ', a.word, b.word, c.word, d.word, e.word) as ngram,
    string_split(ngram, ' ') as words,
    n,
    counts.freq,
    doc_freq,
    a.freq as first_freq,
    case n when 2 then b.freq when 3 then c.freq when 4 then d.freq else e.freq end as right_freq,
    w1, w2, w3, w4
from _collodb.counts(1) as counts
join known as a on a.id = w1
join known as b on b.id = w2
join known as c on c.id = w3
join known as d on d.id = w4
join known as e on e.id = w5;
