select sql[instr(sql, '('):] as columns
from duckdb_tables()
where database_name = current_database() and schema_name = '_collodb' and table_name = $name;
