-- One row a word, as it is shown. All that begins with it and a space sorts before `beyond`.
create or replace macro _collodb.spelt_words() as table
select id, nullif(coalesce(label, word), '') as word, coalesce(label, word) || '!' as beyond, freq
from _collodb.words;
