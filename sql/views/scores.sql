create or replace view scores as
with beginnings as (
    select 2 as n, id as w1, 0 as w2, 0 as w3, 0 as w4, freq, word, beyond
    from _collodb.spelt_words()
    union all
    -- With the same floor of 1, DuckDB would keep all the counts in memory to scan them only once.
    select prefix.*, word, beyond
    from _collodb.prefixes(0) as prefix
    join _collodb.spelt_words() on id = w1
),

spelt as (
    from _collodb.spelt_counts()
),

joined as (
    select
        ngram, own.n, own.freq, doc_freq,
        prefix.freq as left_freq,
        right_freq,
        _collodb.total() as total,
        prefix.word as first_word,
        prefix.beyond
    from _collodb.by_first_word(spelt) as own
    join beginnings as prefix
        on prefix.n = own.n and prefix.w1 = own.w1 and prefix.w2 = if(own.n > 2, own.w2, 0)
        and prefix.w3 = if(own.n > 3, own.w3, 0) and prefix.w4 = if(own.n > 4, own.w4, 0)
),

everything as (
    select ngram, string_split(ngram, ' ') as words, * exclude (ngram)
    from _collodb.by_first_word(joined)
)

from measured(everything);

comment on view scores is 'One row an n-gram, with its 2×2 table and every association measure.';
