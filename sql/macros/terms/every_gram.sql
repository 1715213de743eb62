-- The counts of the words and n-grams that occur `min_freq` times or more.
create or replace macro _collodb.every_gram(min_freq) as table
select 1 as n, id as w1, 0 as w2, 0 as w3, 0 as w4, 0 as w5, freq, doc_freq
from _collodb.words where freq >= min_freq
union all
from _collodb.counts(min_freq);
