-- The words that have one of `$bits` and match `$pattern`, as they are shown: the `$most` commonest,
-- counted with their elided forms, and any that tie with them.
with likely as materialized (
    select id, coalesce(label, word) as word, freq, bare
    from _collodb.words
    where initials & $bits::ubigint != 0
),

matching as materialized (
    from likely where freq > 0 and regexp_matches(word, $pattern)
),

commonest as (
    select bare from matching group by bare
    qualify $most is null or rank() over (order by sum(freq) desc) <= $most
)

select id, word, freq, bare != id as is_elided from matching semi join commonest using (bare);
