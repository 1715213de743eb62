-- The best terms by `statistic`, which is shown as the column `measure` unless it is one already.
with listed as materialized (
    from _collodb.ranked_terms($min_freq)
),

valued as (
    {valued}
)

select term, n, freq, doc_freq, score, kind {shown}, w1, w2, w3, w4, w5
from valued
where ($n is null or n = $n) and ($kind is null or kind = $kind)
order by {statistic} desc nulls last, term
limit $limit;
