select table_name, sql
from duckdb_tables()
where database_name = 'collodb' and schema_name = '_collodb';
