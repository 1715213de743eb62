-- One row a value of a metadata field, among the `doc`s of a relation.
create or replace temp table field_values as
select field, trim(value) as value, count(*) as documents
from (
    select unnest(json_keys(metadata)) as field, unnest(metadata ->> '$.*') as value
    from _collodb.documents
    where doc in (select doc from query_table($documents)) and metadata::varchar != '{}'
)
group by all;
