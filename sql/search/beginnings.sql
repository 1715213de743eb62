-- The `$most` commonest words that have one of `$bits` and match `$pattern`, as they are shown.
with likely as materialized (
    select id, coalesce(label, word) as word, freq, bare != id as is_elided
    from _collodb.words
    where initials & $bits::ubigint != 0
)

from likely
where freq > 0 and regexp_matches(word, $pattern)
order by freq desc, word
limit $most;
