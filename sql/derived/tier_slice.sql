n = $n
and w1 between ($low::bigint >> 32)::integer and ($high::bigint >> 32)::integer
and (w1::bigint << 32) + w2 between $low and $high - 1
