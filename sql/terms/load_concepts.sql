-- The forms and concepts among the counts `grams`: everything, or those that are `sought`.
create or replace temp table term_forms as
select
    concept, term, language, shape, n, w1, w2, w3, w4, w5, first_id, last_id, rarer_id, is_elided,
    is_allowed, freq, doc_freq, pool_freq, last_freq, total, quality
from _collodb.term_forms($grams, term_vocabulary)
where $everything or concept in (select concept from sought);

create or replace temp table term_concepts as
from _collodb.concepts(term_forms, $grams, $min_freq);
