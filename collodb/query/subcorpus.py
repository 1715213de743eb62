"""A subcorpus: a database in memory with the same tables, views and macros as the index.

So any query works on it unchanged, and gives what an index of just those documents would.
"""

from contextlib import AbstractContextManager

from collodb.derived import kinds
from collodb.derived.workers import Workers
from collodb.storage import schema
from collodb.storage.database import CATALOG, PART
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.storage.statements import identifier

_CHOSEN = ("documents", "sentences", "words")


def recounted(session: Session, documents: str) -> AbstractContextManager[None]:
    """Make names resolve in a fresh count of the `doc`s of a relation.

    In a `with Index` block the last one is kept, as the next call often has the same condition.
    """

    def build(catalog: str) -> None:
        mirror(session, catalog, documents)
        workers = Workers()
        try:
            kinds.apply_stored(session, workers, "_collodb.documents", 1)
            kinds.settle(session, workers)
        finally:
            workers.stop()

    digest = "select md5(string_agg(doc, ',' order by doc)) from query_table($documents)"
    return session.kept(PART, build, session.execute(digest, documents=documents)[0][0].as_py())


def mirror(session: Session, catalog: str, documents: str | None = None) -> None:
    """Put the views and macros, the user's too, over the index's tables or over some documents."""
    is_current = session.has_current_views()
    session.execute(f"copy from database {CATALOG} to {catalog} (schema)")
    own = ["settings", "stop_lists", *(kinds.tables() if documents else [])]
    session.use(catalog)
    steps = [f"insert into _collodb.{name} from collodb._collodb.{name}" for name in own[:2]]
    for schema_name, name in zip(*session.table("query/tables").to_pydict().values(), strict=True):
        table = f"{identifier(schema_name)}.{identifier(name)}"
        if schema_name == "_collodb" and name in own:
            continue
        steps.append(f"drop table {table}")
        if not (documents and schema_name == "_collodb" and name in _CHOSEN):
            steps.append(f"create view {table} as from collodb.{table}")
    session.execute(";".join(steps))
    if documents:
        session.run("query/subcorpus", documents=documents)
    if not is_current:
        schema.install(session.cursor, in_file=False)
    if documents and Settings.load(session).distinct_sentences:
        session.run("query/subcorpus_copies")
