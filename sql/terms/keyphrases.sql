-- The best terms of each document in `chosen`, a relation of sentences.
with known as (
    from _collodb.lexicon(1)
    {unseen}
),

vocabulary as materialized (
    from _collodb.habits(known)
),

chosen as not materialized (
    {chosen}
),

grams as (
    {grams}
),

frequent as (
    from grams where greatest(freq, 1) >= $min_freq
),

weighted as (
    select doc_id, term, freq, weight {ids}
    from _collodb.weighted_terms(chosen, vocabulary, frequent)
)

from weighted
{best}
order by doc_id, weight desc, term;
