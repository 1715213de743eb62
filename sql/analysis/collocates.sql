from _collodb.collocates($ids, $left, $right, $min_freq, $all_words, {with_docs})
