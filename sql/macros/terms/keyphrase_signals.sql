-- One row a concept in a document, for rows of `_collodb.mentions`, with what `keyphrase_model` weighs.
-- `grams` holds counts. Those below `floor` are ignored, so that the rare n-grams need not be read.
create or replace macro _collodb.keyphrase_signals(mentions, vocabulary, grams, documents, floor) as table
with counted as (
    select
        doc_id, language, size, n, first_bare, min(w1) as w1, w2, w3, w4, w5, min(last_id) as last_id,
        count(*) as own,
        count_if(is_free)::bigint as own_free,
        min(position) as own_first,
        max(position) as own_last,
        max(freq) as gram_freq,
        max(if(freq >= floor, doc_freq, 1)) as gram_doc_freq
    from query_table(mentions)
    left join query_table(grams) using (n, w1, w2, w3, w4, w5)
    group by doc_id, language, size, n, first_bare, w2, w3, w4, w5
),

merged as (
    select
        doc_id,
        concept,
        list(term) as forms,
        sum(own)::bigint as freq,
        sum(own_free)::bigint as free,
        min(own_first) as first_position,
        max(own_last) as last_position,
        max(greatest(if(n = 1, pool_freq, gram_freq), 1)) as corpus_freq,
        max(greatest(if(n = 1, pool_doc_freq, gram_doc_freq), 1)) as doc_freq,
        -- The commonest form stands for all, or else the earliest.
        unnest(arg_min(
            struct_pack(
                term, size, n, first_bare, w2, w3, w4, w5, single, linked, genitive, further_words,
                first_nounness, last_nounness, finality, burstiness, length, familiarity, odd, gerund,
                participle, tagged_first, tagged_last, tagged_ending, first_as_nominal,
                last_as_nominal, head_as_noun, romance_single, romance_genitive
            ),
            own_first - own * size
        ))
    from _collodb.candidates(counted, vocabulary)
    group by doc_id, concept
)

select
    *,
    -- The longer the document, the less a single mention says about it.
    ln(freq - size / (size + 1000)) as repeats,
    single * ln(freq) as single_repeats,
    ln(first_position + 5) as lateness,
    (last_position - first_position) / size as spread,
    ln((free + 0.3) / (freq + 0.6)) as freedom,
    ln(greatest((documents + 1) / doc_freq, 1)) as rarity,
    (n > 1 and doc_freq > 1)::int as recurs
from merged;
