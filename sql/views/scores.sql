create or replace view scores as
with everything as (
    select
        ngram, words, own.n, own.freq, doc_freq,
        coalesce(prefix.freq, first_freq) as left_freq,
        right_freq,
        _collodb.total() as total
    from _collodb.spelt_counts() as own
    -- With the same floor of 1, DuckDB would keep all the counts in memory to scan them only once.
    left join _collodb.prefixes(0) as prefix
        on prefix.n = own.n and prefix.w1 = own.w1 and prefix.w2 = own.w2
        and prefix.w3 = if(own.n > 3, own.w3, 0) and prefix.w4 = if(own.n > 4, own.w4, 0)
)

from measured(everything);

comment on view scores is 'One row an n-gram, with its 2×2 table and every association measure.';
