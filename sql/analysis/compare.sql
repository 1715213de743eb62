from _collodb.compare('temp.divided', $n, $min_freq, $all_words, {with_docs})
where freq > expected(freq, left_freq, right_freq, total)
