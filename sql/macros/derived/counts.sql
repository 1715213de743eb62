-- One row an n-gram of two or more words that now occurs `min_freq` (1 or more) times or more.
-- The floor is an argument so that it reaches the scan, which then skips the rare n-grams. Only an
-- n-gram that has much pending is looked up among those.
create or replace macro _collodb.counts(min_freq) as table
-- A materialized step would keep a join's filter on `w1` from reaching the scans.
with changes as not materialized (
    select n, w1, w2, w3, w4, w5, sum(freq)::bigint as freq, sum(doc_freq)::bigint as doc_freq
    from _collodb.pending
    group by all
),

risen as (
    select n, w1, w2, w3, w4, w5 from _collodb.pending group by all having sum(freq) > min_freq // 4
),

totals as (
    select
        n, w1, w2, w3, w4, w5,
        settled.freq + coalesce(changes.freq, 0) as freq,
        settled.doc_freq + coalesce(changes.doc_freq, 0) as doc_freq
    from _collodb.settled(min_freq - min_freq // 4) as settled
    left join changes using (n, w1, w2, w3, w4, w5)
    where coalesce(changes.freq, 0) <= min_freq // 4
    union all
    select n, w1, w2, w3, w4, w5, sum(freq)::bigint, sum(doc_freq)::bigint
    from _collodb.parts()
    semi join risen using (n, w1, w2, w3, w4, w5)
    group by all
)

from totals where freq >= min_freq;
