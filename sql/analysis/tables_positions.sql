-- Margins and N counted over the places where an n-gram stands, as in Text::NSP and UCS.
with grams as not materialized (
    select *, [w1, w2, w3, w4, w5][$n] as last_id from _collodb.counts(1) where n = $n
),

prefixes as (
    select [w1, w2, w3, w4][:$n - 1] as ids, sum(freq)::bigint as freq from grams group by all
),

lasts as (
    select last_id, sum(freq)::bigint as freq from grams group by all
)

select candidates.* replace (
    prefixes.freq as left_freq,
    lasts.freq as right_freq,
    (select sum(freq)::bigint from lasts) as total
)
from candidates
join prefixes on ids = [w1, w2, w3, w4][:$n - 1]
join lasts on last_id = [w1, w2, w3, w4, w5][$n]
