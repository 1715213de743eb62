-- Of the ways to cut a phrase in two, the one that scores lowest.
with parts as materialized (
    select [w1, w2, w3, w4][:n] as ids, freq from _collodb.counts($min_freq) where n < $n
    union all
    select [id], freq from _collodb.words where freq >= $min_freq
),

splits as (
    select
        candidates.* replace (head.freq as left_freq, tail.freq as right_freq),
        cut as split
    from (
        from candidates, range(1, $n) as cuts (cut)
        where freq > expected(freq, left_freq, right_freq, total)
    ) as candidates
    join parts as head on head.ids = [w1, w2, w3, w4, w5][:cut]
    join parts as tail on tail.ids = [w1, w2, w3, w4, w5][cut + 1:n]
)

select * exclude (cut)
from splits
qualify row_number() over (partition by w1, w2, w3, w4, w5 order by {statistic}, split desc) = 1
