-- One row a table of the current database. One that a foreign key names comes after its holder.
select schema_name as schema, table_name as name
from duckdb_tables()
where database_name = current_database()
order by table_oid desc;
