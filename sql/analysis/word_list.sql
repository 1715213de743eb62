select
    word as ngram, 1 as n, freq, doc_freq, 1e6 * freq / _collodb.total() as per_million,
    id as w1
from _collodb.lexicon($floor)
where id > 0
    and ($all_words or not (is_stop or is_number))
    and ($all_words or word not in (select phrase from _collodb.decided where not is_allowed))
    and ($word_ids is null or id in $word_ids)
    and ($min_docs is null or doc_freq >= $min_docs)
    and ($max_docs is null or doc_freq <= $max_docs)
