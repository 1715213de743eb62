-- The words, and the forms of stems or lemmas, that a regular expression finds.
select id, word from _collodb.words where regexp_matches(word, $pattern);
