select * exclude (w1, w2, w3, w4, w5)
from candidates
order by if($by_docs, doc_freq, freq) desc, ngram
limit $limit
