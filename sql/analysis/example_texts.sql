-- The `pool` of hits in order, now that their sentences are `written` out. A repeat comes last.
with judged as (
    select
        pool.* exclude (faults),
        trim(regexp_replace(text, '\s+', ' ', 'g')) as shown,
        faults
        + if(regexp_matches(shown, '^[\p{Lu}\p{Lo}¿¡]'), 0, 20)
        + if(regexp_matches(shown, '[.!?。！？।؟]$'), 0, 20)
        + if(regexp_matches(shown, '[()\[\]{}<>"“”«»;:/@#*_=|]'), 4, 0)
        + len(regexp_extract_all(shown, '.\p{Lu}')) // 2 as faults
    from pool
    -- Each hit gets a copy of its sentence, which may be megabytes long.
    join (select doc, sentence, left(text, 2000) as text from written) using (doc, sentence)
),

repeated as (
    select *, row_number() over (partition by pattern, shown order by turn) > 1 as is_repeat
    from judged
)

select
    * exclude (shown, faults, is_repeat, turn),
    shown as text,
    row_number() over (partition by pattern order by is_repeat, faults, md5(shown), turn) as rank
from repeated
qualify $most is null or rank <= $most
order by pattern, rank;
