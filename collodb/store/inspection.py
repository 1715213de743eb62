"""What an index holds, and whether its counts are right."""

from pathlib import Path

import pyarrow as pa

from collodb.store import schema, scope
from collodb.store.session import Session
from collodb.store.workers import Workers


def info(session: Session) -> pa.Table:
    files = session.path, Path(f"{session.path}.wal")
    size = sum(file.stat().st_size for file in files if file.exists())
    return session.table("store/info", bytes=size, format=schema.revisions()[-1])


def check(session: Session) -> pa.Table:
    """One row for each difference between the counts and a recount of the stored documents."""
    workers = Workers()
    with workers.running(session), session.reading():
        stored = session.table("store/fingerprints")
        with scope.subcorpus(session, "collodb._collodb.documents"):
            return session.table(
                "store/check", stored=stored, recounted=session.table("store/fingerprints")
            )
