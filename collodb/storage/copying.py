"""Copying what an index holds into a new file, with all that its user has added."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from collodb.errors import QueryError
from collodb.storage.database import CATALOG
from collodb.storage.drafts import explaining
from collodb.storage.session import Session
from collodb.storage.statements import identifier


@contextmanager
def copied(session: Session, draft: Path, empty: Collection[str] = ()) -> Iterator[None]:
    """Names resolve in the copy until the block ends. Some tables of `_collodb` stay `empty`."""
    with session.attached(draft) as catalog:
        with explaining(draft):
            draft.chmod(0o600)
        # DuckDB 1.5 would copy the rows too, but in an order that breaks foreign keys.
        session.execute(f"copy from database {CATALOG} to {catalog} (schema)")
        tables = {(t["schema"], t["name"]): t for t in session.rows("storage/tables")}
        parents = {
            key: [(key[0], parent) for parent in table["parents"] if parent != key[1]]
            for key, table in tables.items()
        }
        for schema, name in TopologicalSorter(parents).static_order():
            if (schema, name) in tables and not (schema == "_collodb" and name in empty):
                _copy_rows(session, tables[schema, name], catalog)
        session.use(catalog)
        yield
        session.execute(f"checkpoint {catalog}")


def _copy_rows(session: Session, table: dict[str, Any], catalog: str) -> None:
    name = f"{identifier(table['schema'])}.{identifier(table['name'])}"
    columns = [identifier(column) for column in table["columns"]]
    if table["may_have_generated"]:
        columns = [column for column in columns if _is_stored(session, f"{catalog}.{name}", column)]
    insert = (
        f"insert into {catalog}.{name} by name select {', '.join(columns)} from {CATALOG}.{name}"
    )
    if table["name"] not in table["parents"]:
        session.execute(insert)
        return
    # A row that refers to another of its table can only follow it.
    for row in session.execute(f"select rowid from {CATALOG}.{name} order by rowid").column(0):
        session.execute(f"{insert} where rowid = $row", row=row.as_py())


def _is_stored(session: Session, table: str, column: str) -> bool:
    try:
        session.execute(f"explain insert into {table} ({column}) values (null)")
    except QueryError:
        return False
    return True
