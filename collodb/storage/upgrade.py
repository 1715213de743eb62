"""Bringing an index of an older format up to date, in a new file."""

from collections.abc import Callable
from pathlib import Path

from collodb.storage import drafts, schema
from collodb.storage.session import Session


def convert(
    source: Path, draft: Path, progress: Callable[[int, int | None], None] | None = None
) -> None:
    """The caller holds `source` for reading."""
    drafts.copy(source, draft)
    with Session(draft, 0) as session, session.attached(draft) as catalog:
        session.use(catalog)
        schema.upgrade(session.cursor)
