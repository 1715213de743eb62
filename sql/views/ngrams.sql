create or replace view ngrams as
with known as materialized (
    select id, coalesce(label, word) as word from _collodb.words where freq > 0
)

select
    concat_ws(' ', a.word, b.word, c.word, d.word, e.word) as ngram,
    string_split(ngram, ' ') as words,
    n,
    freq,
    doc_freq
from _collodb.counts(1)
join known as a on a.id = w1
join known as b on b.id = w2
left join known as c on c.id = w3
left join known as d on d.id = w4
left join known as e on e.id = w5;

comment on view ngrams is 'One row an n-gram of two or more words.';
