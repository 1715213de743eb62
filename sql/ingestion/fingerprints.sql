-- A checksum of the counts of the words, and of the n-grams that begin with each.
select n::integer as n, w1, sum(hash(w2, w3, w4, w5, freq, doc_freq))::varchar as fingerprint
from _collodb.counts(1)
group by all
union all
select 1, id, hash(freq, doc_freq, if(freq > 0, label, null))::varchar
from _collodb.words
where freq != 0 or doc_freq != 0;
