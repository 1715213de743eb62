-- One row a way to cut a phrase in two, with the 2×2 table of its parts.
with parts as materialized (
    select [w1, w2, w3, w4][:n] as ids, freq from _collodb.counts($floor) where n < $n
    union all
    select [id], freq from _collodb.words where freq >= $floor
)

select
    candidates.* exclude (cut) replace (head.freq as left_freq, tail.freq as right_freq),
    cut as split
from (
    from candidates, range(1, $n) as cuts (cut)
    where $by_count or freq > expected(freq, left_freq, right_freq, total)
) as candidates
join parts as head on head.ids = [w1, w2, w3, w4, w5][:cut]
join parts as tail on tail.ids = [w1, w2, w3, w4, w5][cut + 1:n]
