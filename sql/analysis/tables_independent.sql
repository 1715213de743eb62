-- Trigrams by position, with the log-likelihood that takes all three words as independent.
with trigrams as not materialized (
    from _collodb.counts(1) where n = 3
)

select
    placed.*,
    llr_independent(freq, f1, f2, right_freq, left_freq, f13, f23, total) as llr_independent
from placed
join (select w1, sum(freq)::bigint as f1 from trigrams group by all) using (w1)
join (select w2, sum(freq)::bigint as f2 from trigrams group by all) using (w2)
join (select w1, w3, sum(freq)::bigint as f13 from trigrams group by all) using (w1, w3)
join (select w2, w3, sum(freq)::bigint as f23 from trigrams group by all) using (w2, w3)
