-- Whether two word ids, as one number, are from `low` up to `high`. The first test skips row groups.
create or replace macro _collodb.in_slice(w1, w2, low, high) as
    w1 between (low::bigint >> 32)::integer and (high::bigint >> 32)::integer
    and (w1::bigint << 32) + w2 between low and high - 1;
