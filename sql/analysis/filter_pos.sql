-- The n-grams whose commonest tagging is `$pos`. A ready-made token's tag is in the stored text.
(w1, w2, w3, w4, w5) in (
    with tagged as (
        select
            words,
            regexp_extract_all(text, '\x{FDD0}[^\x{FDD0}]*\x{FDD0}([^\x{FDD0}]*)\x{FDD0}', 1) as tags
        from _collodb.sentences
        where contains(text, chr(64976))
    ),

    taggings as (
        select w1, w2, w3, w4, w5, tags[position:position + $n - 1] as pattern, count(*) as freq
        from _collodb.windows(tagged, $n)
        group by w1, w2, w3, w4, w5, pattern
        qualify freq = max(freq) over (partition by w1, w2, w3, w4, w5)
    )

    select (w1, w2, w3, w4, w5)
    from taggings
    where regexp_full_match(array_to_string(pattern, ' '), $pos)
)
