-- The range of a field, and its commonest values.
with totals as (
    select value, sum(documents)::bigint as documents
    from temp.typed_values
    where value is not null
    group by value
),

commonest as (
    from totals order by documents desc, value limit $limit
)

select
    (select count(*) from totals) as "distinct",
    (select min(value)::varchar from totals) as min,
    (select max(value)::varchar from totals) as max,
    coalesce(
        list({'value': value::varchar, 'documents': documents} order by documents desc, value), []
    ) as "values"
from commonest;
