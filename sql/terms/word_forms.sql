-- The single words that may be terms.
create or replace temp table term_forms as
with grams as (
    from _collodb.every_gram(1) where n = 1
)

from _collodb.term_forms(grams, term_vocabulary);

select distinct language, term from term_forms;
