-- One row an n-gram, with its text and the count of its last word.
create or replace macro _collodb.spelt_counts() as table
select
    -- With `error` in it, the text is joined once, and not again for each filter.
    concat_ws(' ', coalesce(a.word, error('no first word')), b.word, c.word, d.word, e.word) as ngram,
    n,
    counts.freq,
    doc_freq,
    case n when 2 then b.freq when 3 then c.freq when 4 then d.freq else e.freq end as right_freq,
    w1, w2, w3, w4,
    a.word as first_word,
    a.beyond
from _collodb.counts(1) as counts
join _collodb.spelt_words() as a on a.id = w1
join _collodb.spelt_words() as b on b.id = w2
join _collodb.spelt_words() as c on c.id = w3
join _collodb.spelt_words() as d on d.id = w4
join _collodb.spelt_words() as e on e.id = w5;
