-- A phrase, spelt as in the views, as word ids: 0 for `*`, and -1 for a word that the corpus lacks.
create or replace macro _collodb.pattern(phrase) as (
    with typed as (
        select unnest(parts) as part, generate_subscripts(parts, 1) as nth
        from (
            select regexp_extract_all(case when keep_case then phrase else lower(phrase) end, '\S+')
                as parts
            from _collodb.settings
        )
    ),

    found as (
        select nth, case when part = '*' then 0 else coalesce(max(id), -1) end as id
        from typed
        left join (from _collodb.words where freq > 0) on coalesce(label, word) = part
        group by nth, part
    )

    select coalesce(list(id order by nth), [-1]) from found
);
