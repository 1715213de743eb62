"""Reading an index, or the part of it that a condition picks.

Most reads need neither a condition nor a recount, so the code for those is loaded on demand.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from collodb.storage.session import Session


@contextmanager
def scoped(session: Session, where: str | None = None) -> Iterator[None]:
    with session.reading():
        if where is not None:
            from collodb.query import conditions

            conditions.choose(session, where, "chosen")
        with current_views(session) if where is None else subcorpus(session, "temp.chosen"):
            yield


def current_views(session: Session) -> AbstractContextManager[None]:
    """Use this release's views. If another installed the file's, a reader cannot replace them."""
    if session.has_current_views():
        return nullcontext()
    from collodb.query.subcorpus import mirror

    return session.kept("mirror", partial(mirror, session))


def subcorpus(session: Session, documents: str) -> AbstractContextManager[None]:
    """Make names resolve in a fresh count of the `doc`s of a relation."""
    from collodb.query.subcorpus import recounted

    return recounted(session, documents)
