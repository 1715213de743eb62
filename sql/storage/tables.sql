-- One row a table of the index, with those that its foreign keys name.
select
    tables.schema_name as schema,
    tables.table_name as name,
    'GENERATED ALWAYS' in tables.sql as may_have_generated,
    (
        select list(column_name order by column_index)
        from duckdb_columns() as columns
        where (columns.database_oid, columns.table_oid) = (tables.database_oid, tables.table_oid)
    ) as columns,
    (
        select coalesce(list(referenced_table), [])
        from duckdb_constraints() as keys
        where
            (keys.database_oid, keys.table_oid) = (tables.database_oid, tables.table_oid)
            and constraint_type = 'FOREIGN KEY'
    ) as parents
from duckdb_tables() as tables
where database_name = 'collodb';
