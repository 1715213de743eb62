create or replace view unigrams as
select coalesce(label, word) as word, freq, doc_freq
from _collodb.words
where freq > 0;

comment on view unigrams is 'One row a word.';
