-- The narrowest type that holds every value of a field. A number such as 007 stays text.
with found as (
    select distinct {value} as value from _collodb.documents
)

select
    case
        when bool_and(try_cast(value as bigint)::varchar is not distinct from value) then 'bigint'
        when bool_and(
            regexp_full_match(value, '-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?')
        ) then 'double'
        when bool_and(lower(value) in ('true', 'false')) then 'boolean'
        when bool_and(
            regexp_full_match(value, '\d{4}-\d\d-\d\d') and try_cast(value as date) is not null
        ) then 'date'
        when bool_and(
            regexp_matches(value, '^\d{4}-\d\d-\d\d') and try_cast(value as timestamp) is not null
        ) then 'timestamp'
        when bool_and(starts_with(value, '[') and json_valid(value)) then 'varchar[]'
        when bool_and(starts_with(value, '{') and json_valid(value)) then 'json'
        else 'varchar'
    end as type
from found
where value != '';
