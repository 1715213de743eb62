-- One row an n-gram of two or more words that now occurs `min_freq` (1 or more) times or more.
-- The floor is an argument so that it reaches the scan, which then skips the rare n-grams.
create or replace macro _collodb.counts(min_freq) as table
from _collodb.settled(min_freq)
anti join _collodb.pending using (n, w1, w2, w3, w4, w5)
union all
select n, w1, w2, w3, w4, w5, sum(freq)::bigint, sum(doc_freq)::bigint
from (
    from _collodb.pending
    union all
    from _collodb.settled(1) semi join _collodb.pending using (n, w1, w2, w3, w4, w5)
)
group by all
having sum(freq) >= min_freq;
