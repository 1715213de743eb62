-- The terms that hold together well enough to be joined, best first.
select term, w1, w2, w3, w4, w5
from _collodb.ranked_terms($min_freq)
where npmi(freq, left_freq, right_freq, total) >= $threshold
order by score desc, term;
