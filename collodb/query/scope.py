"""Reading an index, or the part of it that a condition picks.

A subcorpus is a database in memory with the same tables, views and macros as the index. So any
query works on it unchanged, and gives what an index of just those documents would.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from collodb.derived import kinds
from collodb.derived.workers import Workers
from collodb.query import conditions
from collodb.storage import schema
from collodb.storage.session import Session
from collodb.storage.settings import Settings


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
    if session.has_current_views():
        yield
    else:
        with session.attached() as catalog:
            mirror(session, catalog)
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
    """Put this release's views over the index's tables, or over some documents and no counts."""
    session.use(catalog)
    steps = ["create schema _collodb"]
    derived = kinds.tables() if documents else []
    for name, definition in zip(*session.table("query/tables").to_pydict().values(), strict=True):
        if name in ("stop_lists", *derived):
            steps.append(definition)
        elif not (documents and name in ("documents", "sentences", "words")):
            kind = "table" if name == "settings" else "view"
            steps.append(f"create {kind} _collodb.{name} as from collodb._collodb.{name}")
    session.execute(";".join(steps))
    if documents:
        session.run("query/subcorpus", documents=documents)
    schema.install(session.cursor, in_file=False)
    if documents and Settings.load(session).distinct_sentences:
        session.run("query/subcorpus_copies")
