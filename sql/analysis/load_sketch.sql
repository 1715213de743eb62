-- The whole sketch of a lemma.
create or replace temp table own_sketch as
with headword_id as (
    select $lemma::integer
)

from _collodb.sketch(headword_id, $tag_ids::integer[], $within, $min_freq, $all_words);
