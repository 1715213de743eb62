"""Rewriting the file with only what is in use, so that nothing removed can be read from it."""

import shutil

from collodb.derived import tiers
from collodb.derived.workers import Workers
from collodb.storage.database import CATALOG, discard
from collodb.storage.session import Session


def compact(session: Session, workers: Workers) -> None:
    path = session.path
    draft = path.with_name(f".{path.name}.compact")
    tiers.settle(session, workers, everything=True)
    session.database.give_way()
    with session.holding(write=True):
        # Another writer may have slipped in, and no tier may name a word that is about to go.
        tiers.settle(session, workers, everything=True)
        with session.writing():
            session.run("ingestion/drop_unused_words")
        # The old file's log must be empty, or it would be replayed into the new one.
        session.cursor.checkpoint()
        try:
            discard(draft)
            with session.attached(draft) as catalog:
                shutil.copymode(path, draft)
                session.run("ingestion/copy", {"source": CATALOG, "target": catalog})
        except BaseException:
            discard(draft)
            raise
        session.database.replace(draft)
