create or replace view ngrams as
with spelt as (from _collodb.spelt_counts())

select ngram, string_split(ngram, ' ') as words, n, freq, doc_freq
from _collodb.by_first_word(spelt);

comment on view ngrams is 'One row an n-gram of two or more words.';
