"""Rewriting the file with only what is in use, so that nothing removed can be read from it."""

from collodb.derived import kinds
from collodb.derived.workers import Workers
from collodb.storage.database import CATALOG
from collodb.storage.session import Session


def compact(session: Session, workers: Workers) -> None:
    with session.reserved():
        kinds.settle(session, workers, everything=True)
        with session.writing():
            session.run("ingestion/drop_unused_words")
        with session.replacing() as draft, session.attached(draft) as catalog:
            session.run("ingestion/copy", {"source": CATALOG, "target": catalog})
