-- The `$most` commonest of `grams` with `$size` words or more that occur `$floor` times, adding up the
-- forms of each of `heads`. Each goes on as typed up to word `$spelt`, and ends in none of `stops`.
-- The `key` of `later` packs a place and a word that may stand there.
select head, [w2, w3, w4, w5][:n - 1] as rest, sum(freq)::bigint as freq
from grams
join heads on id = w1
where n >= $size and [w1, w2, w3, w4, w5][n] not in (from stops)
    and ($spelt < 2 or (2::bigint << 32 | w2) in (from later))
    and ($spelt < 3 or (3::bigint << 32 | w3) in (from later))
    and ($spelt < 4 or (4::bigint << 32 | w4) in (from later))
    and ($spelt < 5 or (5::bigint << 32 | w5) in (from later))
group by head, n, w2, w3, w4, w5
having sum(freq) >= $floor
qualify $most is null or rank() over (order by sum(freq) desc) <= $most
