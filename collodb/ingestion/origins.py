"""Whether a file is one that the index was made from."""

import os
from pathlib import Path

from collodb.storage.session import Session
from collodb.storage.settings import Settings


def is_source(session: Session, path: Path) -> bool:
    """True also of an archive that holds a source. A moved index has two possible roots."""
    settings = Settings.load(session)
    roots = (settings.root, (session.path.parent / settings.relative_root).resolve())
    names = [os.path.relpath(path, root).replace(os.sep, "/") for root in roots]
    return bool(session.table("ingestion/is_source", names=names))
