-- The `$most` commonest words that a regular expression finds, and then the stop words.
(
    select
        id, coalesce(label, word) as word, freq, bare != id as is_elided,
        true as is_found, false as is_stop
    from _collodb.words
    where regexp_matches(coalesce(label, word), $pattern) and freq > 0
    order by freq desc, word
    limit $most
)
union all
select id, word, freq, false, false, true
from _collodb.words
where word in (from stops);
