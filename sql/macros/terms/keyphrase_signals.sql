-- One row a concept in a document, for rows of `_collodb.wording_model`, with what `keyphrase_model` weighs.
create or replace macro _collodb.keyphrase_signals(relation, documents) as table
with merged as (
    select
        doc_id, concept, size,
        list(term) as forms,
        arg_min(columns('^(term|n|wording)$'), standing),
        sum(own)::bigint as freq,
        sum(all_apart)::bigint / 1e4 as all_apart,
        max(most_apart) / 1e4 as most_apart,
        min(own_first) as first_position,
        max(own_last) as last_position,
        max(greatest(if(n = 1, pool_freq, gram_freq), 1)) as corpus_freq,
        max(greatest(if(n = 1, pool_doc_freq, gram_doc_freq), 1)) as doc_freq
    from query_table(relation)
    group by doc_id, concept, size
)

select
    *,
    ln(wording) as words,
    -- The longer the document, the less a single mention says about it.
    ln(freq - size / (size + 1000)) as repeats,
    (n = 1)::int * ln(freq) as single_repeats,
    ln(first_position + 5) as lateness,
    (last_position - first_position) / size as spread,
    ln(greatest((documents + 1) / doc_freq, 1)) as rarity,
    (n > 1 and doc_freq > 1)::int as recurs,
    ln((all_apart + 0.6) / (freq + 1.2)) as freedom,
    -- It never stands alone, which matters less if other documents have it. Or it seldom does.
    (1 - most_apart) * (1 - recurs / 2) as attached,
    greatest(-1.6 - freedom, 0) as buried
from merged;
