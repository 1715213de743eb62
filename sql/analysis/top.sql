-- The best phrases of one length. `tables` gives each its 2×2 table.
-- Joining the words and computing p-values are costly, and come after the limit.
with candidates as not materialized (
    select * exclude (ngram, words)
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
    order by statistic desc nulls last, s1, s2, s3, s4, s5
    limit $limit
)

select
    concat_ws(' ', s1, s2, s3, s4, s5) as ngram,
    * exclude (statistic, s1, s2, s3, s4, s5),
    expected(freq, left_freq, right_freq, total) as expected,
    {columns}
from best
order by statistic desc nulls last, ngram;
