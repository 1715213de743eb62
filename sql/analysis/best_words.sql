from candidates
order by if($by_docs, doc_freq, freq) desc, ngram
limit $limit
