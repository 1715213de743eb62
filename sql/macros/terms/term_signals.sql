-- The rows of `_collodb.concepts` that are no fragments, with how freely they stand in their `sightings`.
-- A fragment recurs, and nine times in ten is part of the same longer phrase. If it is seen ten
-- times, two phrases will do, as they may be a singular and a plural.
create or replace macro _collodb.term_signals(concepts, sightings) as table
with beside as (
    select concept, language, side, id, if(side = 'after', later, 0) as later, count(*) as freq
    from (
        select concept, language, later, unnest(['before', 'after']) as side, unnest([before, after]) as id
        from query_table(sightings)
    )
    where id > 0
    group by all
),

judged as (
    select
        concept, side, id, later, beside.freq,
        _collodb.is_content(beside.language, words.word, listed_in, is_number, is_whole, own)
            and not _collodb.is_letter(words.word) as is_content,
        is_content and (side = 'before' or id = bare) as is_glued,
        side = 'after' and role = 'genitive' and (is_content or later > 0) as is_linked
    from beside
    join _collodb.words using (id)
    left join _collodb.markers
        on markers.language = beside.language and markers.word = split_part(words.word, '''', 1)
    cross join (select is_whole, words as own from _collodb.own_stop_words)
),

longer as (
    select
        concept,
        sum(if(is_glued and side = 'before', freq, 0)) as led,
        sum(if(is_glued and side = 'after', freq, 0)) as trailed,
        sum(if(is_linked, freq, 0)) as completed,
        max(if(is_glued, freq, 0)) as commonest_glued,
        list_sum(max(if(is_glued and side = 'after', freq, null), 2)) as two_commonest,
        max(if(is_linked, freq, 0)) as commonest_linked
    from (
        select concept, side, is_glued, is_linked, sum(freq)::bigint as freq
        from judged
        group by concept, side, is_glued, is_linked, id, if(is_content, 0, later)
    )
    group by concept
),

read as (
    select concept, count(*) as seen from query_table(sightings) group by concept
)

select
    whole.*,
    coalesce(ln((seen - coalesce(led, 0) + 0.3) / (seen + 0.6)), 0) as left_freedom,
    coalesce(ln((seen - coalesce(trailed, 0) + 0.3) / (seen + 0.6)), 0) as right_freedom,
    coalesce(ln((seen - coalesce(completed, 0) + 0.3) / (seen + 0.6)), 0) as link_freedom
from query_table(concepts) as whole
left join read using (concept)
left join longer using (concept)
-- "Effet de serre" is whole without "gaz à", and "criminal court" without "of Paris".
where is_allowed or not coalesce(
    seen > 1 and 0.9 * seen <= greatest(
        commonest_glued,
        if(seen >= 10 and n > 1, two_commonest, 0),
        if(shape != repeat('c', n), commonest_linked, 0)
    ),
    false
);
