-- The best phrases of one length. `tables` gives each its 2×2 table; p-values come after the limit.
with candidates as not materialized (
    select * exclude (words)
    from _collodb.phrases($min_freq, $all_words)
    where n = $n and ($kind is null or kind = $kind) and {filter}
),

tables as (
    {tables}
),

best as (
    select *, {statistic} as statistic
    from tables
    where {above_chance} and ($critical is null or llr(freq, left_freq, right_freq, total) >= $critical)
    order by statistic desc nulls last, ngram
    limit $limit
)

select
    * exclude (statistic),
    expected(freq, left_freq, right_freq, total) as expected,
    {columns}
from best
order by statistic desc nulls last, ngram;
