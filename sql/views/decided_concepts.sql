-- One row a `concept` that a blocked or allowed phrase may stand for. Blocking wins.
create or replace view _collodb.decided_concepts as
with readings as (
    select
        is_allowed,
        unnest([
            phrase,
            regexp_replace(phrase, plural || '$', single),
            regexp_replace(phrase, plural || ' ', single || ' '),
            regexp_replace(phrase, plural || '( |$)', single || '\1', 'g')
        ]) as reading
    from _collodb.decided
    left join _collodb.plurals on contains(phrase || ' ', plural || ' ')
)

select translate(reading, ' -', '') as concept, bool_and(is_allowed) as is_allowed
from readings
group by all;
