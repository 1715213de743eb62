create or replace view terms as
with spoken as (
    from _collodb.spoken_words('_collodb.words')
),

vocabulary as materialized (
    from _collodb.term_words(spoken)
),

grams as not materialized (
    from _collodb.every_gram(1)
),

forms as materialized (
    from _collodb.term_forms(grams, vocabulary)
),

kept as materialized (
    from _collodb.concepts(forms, grams, (select _collodb.term_floor(sum(tokens)) from _collodb.documents))
),

seen as materialized (
    from _collodb.sightings(kept, forms)
)

select term, n, freq, doc_freq, score, kind, left_freq, right_freq, total, variants
from _collodb.ranked_terms(kept, seen)
left join _collodb.spread(kept, forms, seen) using (concept);

comment on view terms is 'One row a term of two or more words, with its other forms.';
comment on column terms.term is 'The commonest form, without a leading elided function word.';
comment on column terms.freq is 'Occurrences of the term and its variants.';
comment on column terms.variants is 'The forms that differ from it by a plural or a hyphen.';
comment on column terms.score is
'Its frequency, discounted as far as it is unlike a whole, specialised noun phrase.';
