-- The best rows of `tables`, each of which has a 2×2 table. P-values come after the limit.
with tables as (
    {tables}
),

best as (
    select {kept}, left_freq, right_freq, total, {statistic} as statistic
    from tables
    order by statistic desc nulls last, {text}
    limit $limit
)

select *, expected(freq, left_freq, right_freq, total) as expected, {columns}
from best
order by statistic desc nulls last, {text};
