-- One row an offset from some hits, with how often a word of the relation `partners` stands there.
create or replace macro _collodb.offsets(hits, partners, left_reach, right_reach) as table
with seen as (
    select distance, count(*) as freq
    from _collodb.neighbours(hits, left_reach, right_reach)
    where id in (select word from query_table(partners))
    group by distance
)

select distance as "offset", coalesce(freq, 0) as freq
from range(-left_reach, right_reach + 1) as steps (distance)
left join seen using (distance)
where distance != 0
order by distance;

-- One row an offset from a phrase, with how often a word stands there.
create or replace macro offsets(phrase, collocate, "left" := 5, "right" := 5) as table
with nodes as (
    from _collodb.found(phrase)
),

partner as (
    from (values (0, collocate, true)) as typed (pattern, phrase, elides)
),

partner_ids as (
    from _collodb.pattern(partner) where form is null
)

from _collodb.offsets(nodes, partner_ids, "left", "right");
