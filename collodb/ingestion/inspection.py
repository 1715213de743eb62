"""What an index holds, and whether its counts are right."""

from pathlib import Path

import pyarrow as pa

from collodb.derived import kinds
from collodb.derived.workers import Workers
from collodb.query import scope
from collodb.storage import schema
from collodb.storage.session import Session


def info(session: Session) -> pa.Table:
    files = session.path, Path(f"{session.path}.wal")
    size = sum(file.stat().st_size for file in files if file.exists())
    return session.table("ingestion/info", bytes=size, format=schema.revisions()[-1])


def check(session: Session) -> pa.Table:
    """One row for each difference between the counts and a recount of the stored documents."""
    workers = Workers()
    with workers.running(session), session.reading():
        stored = kinds.fingerprints(session)
        with scope.subcorpus(session, "collodb._collodb.documents"):
            return session.table(
                "ingestion/check", stored=stored, recounted=kinds.fingerprints(session)
            )
