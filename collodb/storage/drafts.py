"""A new file, prepared beside the one that it is to replace, and swapped in at once.

Those who are reading the old file keep it until they finish. Whoever makes a draft holds the
writer's lock of its target, so any draft that the next holder finds is litter.
"""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from collodb.errors import StorageError
from collodb.storage.locks import beside

log = logging.getLogger("collodb")


def wal(path: Path) -> Path:
    """Where DuckDB keeps the commits that are not yet in the file itself."""
    return Path(f"{path}.wal")


@contextmanager
def replacing(target: Path, like: Path | None = None) -> Iterator[Path]:
    """A path to write. Unless the block fails, it becomes `target`, with the access of `like`."""
    draft = beside(target, "draft")
    discard(draft)
    try:
        yield draft
        with explaining(target):
            _swap(draft, target, like or target)
    finally:
        discard(draft)


def copy(source: Path, draft: Path) -> None:
    """Copy a file that nobody is writing."""
    with explaining(draft):
        draft.touch(0o600)
        shutil.copyfile(source, draft)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that its folder exists, can be written, and has room for a copy of the index."
        ) from error


def keep_access(draft: Path, like: Path) -> None:
    """Give a draft the owner, group, mode and access lists of another file."""
    wanted = like.stat()
    shutil.copystat(like, draft)
    os.utime(draft)
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(draft, -1, wanted.st_gid)
            os.chown(draft, wanted.st_uid, -1)


def _swap(draft: Path, target: Path, like: Path) -> None:
    if wal(draft).exists():
        raise OSError(f"the new copy, {draft}, was not written in full")
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    if like.exists():
        keep_access(draft, like)
    if target.exists() and target.stat().st_uid != draft.stat().st_uid:
        log.warning("%s has a new owner: only root can keep another user's.", target)
    # The log of a deleted or replaced index must not be replayed into this one.
    wal(target).unlink(missing_ok=True)
    draft.replace(target)
    if sys.platform != "win32":
        folder = os.open(target.parent, os.O_RDONLY)
        with suppress(OSError):  # some network file systems cannot
            os.fsync(folder)
        os.close(folder)


def discard(draft: Path) -> None:
    """Delete a database file of our own making, and its log."""
    draft.unlink(missing_ok=True)
    wal(draft).unlink(missing_ok=True)


def sweep(path: Path) -> None:
    """Delete what killed writers left beside an index, those of collodb 1 included."""
    stem = re.escape(beside(path, "").name)
    litter = re.compile(
        rf"{stem}(draft|gate|compact|[0-9a-f]{{32}}\.tmp)(\.(draft|gate|lock|wal))*"
    )
    for file in path.parent.iterdir():
        if litter.fullmatch(file.name):
            with suppress(OSError):
                file.unlink()
