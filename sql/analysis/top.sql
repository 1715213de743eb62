-- The best rows. Joining their words is costly, and comes after the limit.
select
    concat_ws(' ', s1, s2, s3, s4, s5) as ngram,
    * exclude (s1, s2, s3, s4, s5),
    expected(freq, left_freq, right_freq, total) as expected
from (
    from listed
    where $critical is null or llr(freq, left_freq, right_freq, total) >= $critical
    order by statistic desc nulls last, s1, s2, s3, s4, s5
    limit $limit
)
