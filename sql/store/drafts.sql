-- Tables that a merge of the tiers has not finished.
select table_name as "table"
from duckdb_tables()
where database_name = current_database() and schema_name = '_collodb'
    and starts_with(table_name, 'draft_');
