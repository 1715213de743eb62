"""Where the upgraded copy of an older index is kept, for those who only read it."""

import os
import shutil
import sys
import tempfile
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

import xxhash

from collodb.errors import StorageError

_USER = 0 if sys.platform == "win32" else os.getuid()


def folder(path: Path) -> Path:
    name = xxhash.xxh3_64_hexdigest(os.fsencode(path))
    return Path(tempfile.gettempdir(), f"collodb-copies-{_USER}", name).resolve()


def copy_of(path: Path, state: Hashable) -> Path:
    """The name for a copy of the index in this state, in a folder that only this user can read."""
    home = folder(path)
    home.parent.mkdir(0o700, exist_ok=True)
    if home.parent.stat().st_uid != _USER:
        raise StorageError(
            f"{home.parent} belongs to another user. Set TMPDIR to a folder of yours."
        )
    return home / f"{xxhash.xxh3_64_hexdigest(repr(state).encode())}.duckdb"


def make_room(path: Path, copy: Path) -> None:
    """Delete this index's outdated copies, and those of indexes that are gone."""
    copy.parent.mkdir(exist_ok=True)
    (copy.parent / "source").write_bytes(os.fsencode(path))
    for other in copy.parent.glob("*.duckdb*"):
        if copy.name not in other.name:
            other.unlink(missing_ok=True)
    for source in copy.parent.parent.glob("*/source"):
        with suppress(OSError):
            if not Path(os.fsdecode(source.read_bytes())).exists():
                shutil.rmtree(source.parent)


def forget(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(folder(path))
