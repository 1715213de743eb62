-- The best concepts of each document in `term_mentions`, with the places of the form that is shown.
with grams as (
    from _collodb.counts_of(term_mentions, $lowest)
),

spelt as (
    from _collodb.keyphrase_forms(term_mentions, term_vocabulary, grams, $floor)
),

worded as materialized (
    select
        doc_id, concept, size, term, n, first_bare, w2, w3, w4, w5, wording, standing,
        own, all_apart, most_apart, own_first, own_last, pool_freq, pool_doc_freq, gram_freq, gram_doc_freq
    from _collodb.wording_model(spelt)
),

signals as (
    from _collodb.keyphrase_signals(worded, $documents) where corpus_freq >= $min_freq
),

-- Most of the work is in these rows, so their spellings are joined only to the few that are left.
heaviest as (
    select doc_id, concept, freq, weight
    from _collodb.keyphrase_model(signals)
    qualify $limit is null or rank() over (partition by doc_id order by weight desc) <= $limit
),

best as (
    select
        doc_id, concept, freq, weight, list(term) as forms,
        arg_min(columns('^(term|n|first_bare|w[2-5])$'), standing)
    from worded join heaviest using (doc_id, concept)
    group by doc_id, concept, freq, weight
)

select
    doc_id as doc, term, freq, weight, _collodb.variants(any_value(forms), term) as variants, concept,
    list({doc: doc_id, sentence: sentence, place: place, n: n, is_elided: w1 != first_bare}) as places
from term_mentions
join best using (doc_id, n, first_bare, w2, w3, w4, w5)
group by doc_id, concept, term, freq, weight
qualify $limit is null or row_number() over (partition by doc_id order by weight desc, term) <= $limit
order by doc_id, weight desc, term;
