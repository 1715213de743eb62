create or replace view ngrams as
with known as materialized (
    select id, nullif(coalesce(label, word), '') as word from _collodb.words
)

select
    concat_ws(' ', a.word, b.word, c.word, d.word, e.word) as ngram,
    [a.word, b.word, c.word, d.word, e.word][:n] as words,
    n::integer as n,
    freq,
    doc_freq
from _collodb.counts(1)
join known as a on a.id = w1
join known as b on b.id = w2
join known as c on c.id = w3
join known as d on d.id = w4
join known as e on e.id = w5;

comment on view ngrams is 'One row an n-gram of two or more words.';
