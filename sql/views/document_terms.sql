create or replace view document_terms as
with known as (
    from _collodb.lexicon(1)
),

vocabulary as materialized (
    from _collodb.habits(known)
),

grams as (
    from _collodb.pooled_counts(vocabulary, 1)
),

stored as (
    select doc_id, tokens, sentence, words
    from _collodb.sentences
    join _collodb.documents using (doc)
)

select doc_id, term, freq, weight from _collodb.weighted_terms(stored, vocabulary, grams);

comment on view document_terms is 'One row an index term, word or phrase, in a document.';
comment on column document_terms.term is 'The words, without a leading elided function word.';
comment on column document_terms.freq is 'Occurrences in this document.';
comment on column document_terms.weight is 'How well the term describes this document; above 0.';
