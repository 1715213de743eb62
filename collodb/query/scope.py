"""Reading an index, or the part of it that a condition picks.

A subcorpus is a database in memory with the same tables, views and macros as the index. So any
query works on it unchanged, and gives what an index of just those documents would.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from collodb.derived import kinds
from collodb.derived.workers import Workers
from collodb.query import conditions
from collodb.storage import schema
from collodb.storage.database import CATALOG
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.storage.statements import identifier

_CHOSEN = ("documents", "sentences", "words")


@contextmanager
def scoped(session: Session, where: str | None = None) -> Iterator[None]:
    with session.reading():
        if where is not None:
            conditions.choose(session, where, "chosen")
            with subcorpus(session, "temp.chosen"):
                yield
        else:
            with current_views(session):
                yield


@contextmanager
def current_views(session: Session) -> Iterator[None]:
    """Use this release's views. If another installed the file's, a reader cannot replace them."""
    if session.catalog != CATALOG or session.has_current_views():
        yield
    else:
        with session.kept("mirror", partial(mirror, session)):
            yield


@contextmanager
def subcorpus(session: Session, documents: str) -> Iterator[None]:
    """Make names resolve in a fresh count of the `doc`s of a relation."""
    workers = Workers()
    with session.attached() as catalog:
        mirror(session, catalog, documents)
        try:
            kinds.apply_stored(session, workers, "_collodb.documents", 1)
            kinds.settle(session, workers)
        finally:
            workers.stop()
        yield


def mirror(session: Session, catalog: str, documents: str | None = None) -> None:
    """Put the views and macros, the user's too, over the index's tables or over some documents."""
    with current_views(session) if documents else nullcontext():
        session.execute(
            f"copy from database {session.catalog} to {catalog} (schema);"
            f"insert into {catalog}._collodb.stop_lists from _collodb.stop_lists"
        )
    own = ["settings", "stop_lists", *(kinds.tables() if documents else [])]
    session.use(catalog)
    steps = ["insert into _collodb.settings from collodb._collodb.settings"]
    for schema_name, name in zip(*session.table("query/tables").to_pydict().values(), strict=True):
        table = f"{identifier(schema_name)}.{identifier(name)}"
        if schema_name == "_collodb" and name in own:
            continue
        steps.append(f"drop table {table}")
        if not (documents and schema_name == "_collodb" and name in _CHOSEN):
            steps.append(f"create view {table} as from collodb.{table}")
    session.execute(";".join(steps))
    if not documents:
        schema.install(session.cursor, in_file=False)
        return
    session.run("query/subcorpus", documents=documents)
    if Settings.load(session).distinct_sentences:
        session.run("query/subcorpus_copies")
