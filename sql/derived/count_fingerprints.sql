-- A checksum of each word's counts, and of those of the n-grams that begin with it.
select subject, sum(fingerprint)::varchar as fingerprint
from (
    select w1 as subject, hash(n, w2, w3, w4, w5, freq, doc_freq) as fingerprint
    from _collodb.counts(1)
    union all
    select id, hash(freq, doc_freq, if(freq > 0, label, null))
    from _collodb.words
    where freq != 0 or doc_freq != 0
)
group by subject;
