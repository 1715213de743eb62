-- One row the first n-1 words of n-grams of three words or more, with their `freq`.
-- Joining on the length lets a filter on `n`, and `max_n`, leave out the rows of no use unread.
create or replace macro _collodb.prefixes(min_freq) as table
select n + 1 as n, w1, w2, w3, w4, freq
from _collodb.counts(min_freq)
join (
    from (values (2), (3), (4)) as lengths (n) where n < (select max_n from _collodb.settings)
) using (n);
