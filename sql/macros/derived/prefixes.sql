-- One row the first n-1 words of n-grams of three words or more, with their `freq`.
-- Joining on the length lets a filter on `n` leave out the rows that it has no use for.
create or replace macro _collodb.prefixes(min_freq) as table
select lengths.n, w1, w2, w3, w4, freq
from _collodb.counts(min_freq) as shorter
join (values (3), (4), (5)) as lengths (n) on shorter.n = lengths.n - 1
where lengths.n <= (select max_n from _collodb.settings);
