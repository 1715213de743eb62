-- The counts of just the n-grams in `chosen`; 0 for those that the corpus lacks.
with own as materialized (
    select distinct n, w1, w2, w3, w4, w5 from _collodb.spans(chosen, vocabulary)
),

counted as (
    from _collodb.pooled_counts(vocabulary, 2) where w2 in (select w2 from own)
)

select own.*, coalesce(freq, 0) as freq, coalesce(doc_freq, 0) as doc_freq
from own
left join counted using (n, w1, w2, w3, w4, w5)
