"""Rewriting the file with only what is in use, so that nothing removed can be read from it."""

from collodb.derived import kinds
from collodb.derived.workers import Workers
from collodb.ingestion.resuming import Store
from collodb.storage.copying import copied
from collodb.storage.session import Session


def compact(session: Session, workers: Workers) -> None:
    with session.reserved():
        with session.holding(write=True, aside=True):
            kinds.settle(session, workers, everything=True)
            with session.writing():
                session.run("ingestion/drop_unused_words")
        with session.replacing() as draft, copied(session, draft):
            pass
        Store(session.path).clear()
