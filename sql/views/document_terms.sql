create or replace view document_terms as
with spoken as (
    from _collodb.spoken_words('_collodb.words')
),

vocabulary as materialized (
    from _collodb.term_words(spoken)
),

corpus as materialized (
    select count(*) as documents, _collodb.count_floor(sum(tokens))::bigint as floor
    from _collodb.documents
),

stored as (
    select doc_id, languages.language, sentence, words
    from _collodb.sentences
    join _collodb.documents using (doc)
    join _collodb.languages on detected is not distinct from documents.language
),

found as (
    from _collodb.mentions(stored, vocabulary)
),

grams as (
    from _collodb.counts(2)
),

spelt as (
    from _collodb.keyphrase_forms(found, vocabulary, grams, (select floor from corpus))
),

worded as (
    from _collodb.wording_model(spelt)
),

signals as (
    from _collodb.keyphrase_signals(worded, (select documents from corpus))
)

select doc_id, term, freq, weight, _collodb.variants(forms, term) as variants
from _collodb.keyphrase_model(signals);

comment on view document_terms is 'One row an index term, word or phrase, in a document.';
comment on column document_terms.term is
'Its commonest form in this document, without a leading elided function word.';
comment on column document_terms.freq is 'Occurrences of the term and its variants in this document.';
comment on column document_terms.weight is 'How well the term describes this document; above 0.';
comment on column document_terms.variants is 'The forms that differ from it by a plural or a hyphen.';
