from _collodb.pairs($window, $min_freq, $all_words, {with_docs}, $word_ids::integer[])
where freq > expected(freq, left_freq, right_freq, total)
    and ($critical is null or llr(freq, left_freq, right_freq, total) >= $critical)
