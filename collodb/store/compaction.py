"""Rewriting the file with only what is in use, so that nothing removed can be read from it."""

import shutil

from collodb.store import tiers
from collodb.store.database import CATALOG, discard
from collodb.store.session import Session
from collodb.store.workers import Workers


def compact(session: Session, workers: Workers) -> None:
    path = session.path
    draft = path.with_name(f".{path.name}.compact")
    tiers.settle(session, workers, everything=True)
    session.database.give_way()
    with session.holding(write=True):
        # Another writer may have slipped in, and no tier may name a word that is about to go.
        tiers.settle(session, workers, everything=True)
        with session.writing():
            session.run("store/drop_unused_words")
        # The old file's log must be empty, or it would be replayed into the new one.
        session.cursor.checkpoint()
        try:
            discard(draft)
            with session.attached(draft) as catalog:
                shutil.copymode(path, draft)
                session.run("store/copy", {"source": CATALOG, "target": catalog})
        except BaseException:
            discard(draft)
            raise
        session.database.replace(draft)
