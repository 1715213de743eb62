-- One row a form of a concept in a document, for rows of `_collodb.mentions`, with what `wording_model`
-- weighs. `grams` holds counts. Those below `floor` are ignored, so that the rare n-grams need not be read.
create or replace macro _collodb.keyphrase_forms(mentions, vocabulary, grams, floor) as table
with counted as (
    select
        doc_id, language, size, n, first_bare, min(w1) as w1, w2, w3, w4, w5, min(last_id) as last_id,
        count(*) as own,
        sum(apart)::bigint as all_apart,
        max(apart) as most_apart,
        min(position) as own_first,
        max(position) as own_last,
        max(freq) as gram_freq,
        max(if(freq >= floor, doc_freq, 1)) as gram_doc_freq
    from query_table(mentions)
    left join query_table(grams) using (n, w1, w2, w3, w4, w5)
    group by doc_id, language, size, n, first_bare, w2, w3, w4, w5
)

-- The form with the least `standing` is shown: the commonest, or else the earliest.
select *, own_first - own * size as standing from _collodb.candidates(counted, vocabulary);
