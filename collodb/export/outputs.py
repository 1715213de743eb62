"""Keeping files that are written for the user from landing on the index."""

import os
from pathlib import Path

from collodb.errors import UsageError


def guard(output: str | os.PathLike[str], index_path: Path) -> None:
    target = Path(output).expanduser().resolve()
    linked = target.exists() and index_path.exists() and target.samefile(index_path)
    if linked or target in (index_path, Path(f"{index_path}.wal")):
        raise UsageError(f"{output} is the index itself. Choose another --output.")
    if target.suffix == ".duckdb" and target.exists():
        raise UsageError(f"{output} is a database. Choose another --output.")
