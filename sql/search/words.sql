-- The words, and the forms of stems or lemmas, that have one of `$bits` and match `$pattern`.
with likely as materialized (
    select id, word from _collodb.words where initials & $bits::ubigint != 0
)

from likely where regexp_matches(word, $pattern);
