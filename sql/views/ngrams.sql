create or replace view ngrams as
select ngram, words, n, freq, doc_freq from _collodb.spelt_counts();

comment on view ngrams is 'One row an n-gram of two or more words.';
