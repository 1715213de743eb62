-- The phrases that `top` may list, with the 2×2 table of their last word against the rest.
with wanted_counts as (
    from _collodb.counts($floor)
    where n = $n
        and ($word_ids is null or w1 in $word_ids or w2 in $word_ids
            or $n > 2 and (w3 in $word_ids or w4 in $word_ids or w5 in $word_ids))
        and ($min_docs is null or doc_freq >= $min_docs)
        and ($max_docs is null or doc_freq <= $max_docs)
)

select * exclude (ngram, words)
from _collodb.phrases_of(wanted_counts, $floor, $all_words, $n > 2)
where n = $n and ($kind is null or kind = $kind)
