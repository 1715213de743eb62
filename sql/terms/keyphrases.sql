-- The best concepts of each document in `term_mentions`, with the places of the form that is shown.
with grams as (
    from _collodb.counts_of(term_mentions, $lowest)
),

worded as (
    from _collodb.keyphrase_forms(term_mentions, term_vocabulary, grams, $floor)
),

signals as (
    from _collodb.keyphrase_signals(worded, $documents) where corpus_freq >= $min_freq
),

best as materialized (
    select doc_id, concept, term, freq, weight, forms, n, first_bare, w2, w3, w4, w5
    from _collodb.keyphrase_model(signals)
    qualify $limit is null or row_number() over (partition by doc_id order by weight desc, term) <= $limit
)

select
    doc_id as doc, term, freq, weight, _collodb.variants(any_value(forms), term) as variants, concept,
    list({doc: doc_id, sentence: sentence, place: place, n: n, is_elided: w1 != first_bare}) as places
from term_mentions
join best using (doc_id, n, first_bare, w2, w3, w4, w5)
group by doc_id, concept, term, freq, weight
order by doc_id, weight desc, term;
