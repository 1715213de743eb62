-- A phrase, spelt as in the views, as word ids: 0 for `*`, and -1 for a word that the corpus lacks.
create or replace macro _collodb.pattern(phrase) as (
    with typed as (
        select unnest(parts) as part, generate_subscripts(parts, 1) as nth
        from (
            select regexp_extract_all(if(keep_case, phrase, lower(phrase)), '\S+') as parts
            from _collodb.settings
        )
    ),

    found as (
        select nth, if(part = '*', 0, coalesce(max(id), -1)) as id
        from typed
        left join (from _collodb.words where freq > 0) on coalesce(label, word) = part
        group by nth, part
    )

    select coalesce(list(id order by nth), [-1]) from found
);
