-- One row is a public view, table or table macro, with its columns or its parameters.
with relations as (
    select database_name, schema_name, view_name as name, comment from duckdb_views() where not internal
    union all
    select database_name, schema_name, table_name, comment from duckdb_tables()
),

fields as (
    select
        database_name,
        schema_name,
        table_name as name,
        list({ 'name': column_name, 'comment': comment } order by column_index) as columns
    from duckdb_columns()
    group by all
),

described as (
    select database_name, schema_name, name, false as is_macro, comment, columns
    from relations
    join fields using (database_name, schema_name, name)
    union all
    select
        database_name,
        schema_name,
        function_name,
        true,
        comment,
        [{ 'name': parameter, 'comment': null } for parameter in parameters]
    from duckdb_functions()
    where function_type = 'table_macro' and not internal
)

select name, is_macro, comment, columns
from described
where database_name = current_database() and schema_name = 'main'
order by is_macro, name
