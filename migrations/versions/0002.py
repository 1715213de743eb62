"""Format 2: token columns, postings, ledgers and levelled counts.

The statements are in the folder of this name, so that a new index can start without Alembic.
"""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


# The tables whose rows stay, each with its new columns. The others are left empty, to be recounted.
KEPT = {
    "settings": "false as keep_markup, false as distinct_sentences, '{}' as field_types",
    "commits": "(select coalesce(max(doc), 0) from temp.old_documents) as last_doc",
    "documents": "null as language",
    "removals": "",
}

PRIVATE = """
select format('drop view _collodb."{}"', view_name)
from duckdb_views() where database_name = current_database() and schema_name = '_collodb'
union
select format('drop macro {} _collodb."{}"', kind, function_name)
from (select *, if(function_type = 'macro', '', 'table') as kind from duckdb_functions())
where database_name = current_database() and schema_name = '_collodb'
"""

# The public names that are new in this format, where the user has taken them already.
CEDE = """
insert into _collodb.ceded
select 'view', lower(table_name) from information_schema.tables
where table_catalog = current_database() and table_schema = 'main'
    and lower(table_name) in ('texts', 'tokens')
union
select 'macro', lower(function_name) from duckdb_functions()
where database_name = current_database() and schema_name = 'main'
    and lower(function_name) in ('lookup', 'sketch')
"""

# The first ingest of their file looks at whether these rows were cut rightly.
INHERIT = """
update temp.old_documents set stamp = 'format 1'
where sources[1] not in ('python', 'stdin') and not ends_with(doc_id, sources[1])
"""


def upgrade() -> None:
    run = op.get_bind().exec_driver_sql
    for statement in run(PRIVATE).scalars().all():
        run(statement)
    run("drop table _collodb.spellings")
    for table in KEPT:
        run(f"create temp table old_{table} as from _collodb.{table}")
    run(INHERIT)
    for path in sorted(Path(__file__).with_suffix("").glob("*.sql")):
        run(path.read_text("utf-8"))
    for table, added in KEPT.items():
        run(f"insert into _collodb.{table} by name select *, {added} from temp.old_{table}")
    run(CEDE)
