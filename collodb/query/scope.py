"""Reading an index, or the part of it that a condition picks.

A subcorpus is a database in memory with the same tables, views and macros as the index. So any
query works on it unchanged, and gives what an index of just those documents would.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from collodb.derived import commit, streams, tiers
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
    if schema.is_current(session.cursor):
        yield
    else:
        with session.attached() as catalog:
            mirror(session, catalog)
            yield


@contextmanager
def subcorpus(session: Session, documents: str) -> Iterator[None]:
    """Make names resolve in a fresh count of the `doc`s of a relation."""
    max_n, workers = Settings.load(session).max_n, Workers()
    with session.attached() as catalog:
        mirror(session, catalog, documents)
        try:
            commit.add_counts(session, workers, streams.blocks(session), max_n)
            tiers.settle(session, workers)
        finally:
            workers.stop()
        yield


def mirror(session: Session, catalog: str, documents: str | None = None) -> None:
    """Put this release's views over the index's tables, or over empty counts for some documents."""
    session.use(catalog)
    session.run("query/mirror")
    if documents:
        session.run("query/mirror_subcorpus", {"documents": documents})
    schema.install(session.cursor, in_file=False)
