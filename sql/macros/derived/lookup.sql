-- The rows of `scores` for a list of phrases, spelt as there.
create or replace macro lookup(phrases) as table
with typed as (
    select unnest(phrases)::varchar as phrase
),

wanted as materialized (
    from _collodb.keys_of(typed) where n > 1
),

prefixes as materialized (
    select
        phrase, n - 1 as n, w1, w2, if(n > 3, w3, 0) as w3, if(n > 4, w4, 0) as w4, 0 as w5
    from wanted
    where n > 2
),

keys as (
    select n, w1, w2, w3, w4, w5 from wanted union all select * exclude (phrase) from prefixes
),

counted as materialized (
    from _collodb.counts_of(keys, 1)
),

tables as (
    select
        phrase as ngram,
        string_split(phrase, ' ') as words,
        n,
        freq,
        doc_freq,
        coalesce(prefix_freq, first_freq) as left_freq,
        last_freq as right_freq,
        _collodb.total() as total
    from wanted
    join counted using (n, w1, w2, w3, w4, w5)
    left join (
        select phrase, freq as prefix_freq from prefixes join counted using (n, w1, w2, w3, w4, w5)
    ) using (phrase)
)

from measured(tables);
