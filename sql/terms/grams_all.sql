from _collodb.pooled_counts(vocabulary, $min_freq)
