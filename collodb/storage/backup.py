"""A copy of the index that is whole at every moment, for safety or for other programs to read."""

import logging
import os
import stat
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from collodb.errors import CollodbError, LockError, StorageError, UsageError
from collodb.storage import drafts
from collodb.storage.session import Session

log = logging.getLogger("collodb")

INTERVAL = 2.0
"""The fewest seconds between two published copies."""
REST = 9
"""After a copy, a publisher rests for this many times as long as it took."""


@dataclass(frozen=True)
class Backup:
    file: str
    commit: int
    bytes: int

    def __str__(self) -> str:
        return f"Wrote {self.file} ({self.bytes / 1e6:,.1f} MB) as of commit {self.commit}."


def backup(path: Path, file: Path, wait: float) -> Backup:
    """Copy the index in the format that it has."""
    file = _target(path, file)
    with Session(path, wait) as source, Session(file, wait) as target, target.access.reserving():
        with source.as_stored():
            _require_same_index(path, file, _history(source))
        with drafts.replacing(file, like=file if file.exists() else path) as draft:
            commit = _copy(source, draft)
            if drafts.wal(draft).exists():
                with target.attached(draft) as catalog:
                    target.execute(f"checkpoint {catalog}")
        if not os.access(file, os.W_OK):  # as the index is, but the next backup must replace it
            file.chmod(file.stat().st_mode | stat.S_IWUSR)
    return Backup(str(file), commit, file.stat().st_size)


def _copy(source: Session, draft: Path) -> int:
    while True:
        drafts.discard(draft)
        with source.as_stored():
            commit = _history(source)["last"] or 0
            drafts.copy(source.path, draft)
            if drafts.wal(source.path).exists():
                drafts.copy(drafts.wal(source.path), drafts.wal(draft))
            if source.access.is_current():  # or a writer has swapped in another file
                return commit


def _target(path: Path, file: Path) -> Path:
    file = file.expanduser().resolve()
    if file in (path, drafts.wal(path)) or (
        file.exists() and path.exists() and file.samefile(path)
    ):
        raise UsageError(f"{file} is the index itself. Name another file for the copy.")
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise UsageError(f"Cannot write a copy to {file}. Name a file in a folder that exists.")
    return file


def _history(session: Session) -> dict[str, Any]:
    query = "select min(committed_at) as began, max(commit) as last from _collodb.commits"
    return session.execute(query).to_pylist()[0]


def _require_same_index(path: Path, file: Path, history: dict[str, Any]) -> None:
    """A copy may replace only an earlier or later state of the same index."""
    if not file.exists() or not file.stat().st_size:
        return
    with suppress(StorageError):
        if _began(file) in (None, history["began"]):
            return
    raise UsageError(f"{file} exists, and is no copy of {path}. Delete it, or name another file.")


def _began(file: Path) -> object:
    try:
        with Session(file, 0) as session, session.as_stored():
            return _history(session)["began"]
    except LockError:  # a dashboard has it open for writing, so only a copy can be read
        with tempfile.TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as folder:
            drafts.copy(file, copy := Path(folder, file.name))
            return _began(copy)


class Publisher:
    """Refreshes a copy in the background as commits land, and once more when the block ends."""

    def __init__(self, path: Path, file: Path, wait: float) -> None:
        self.path, self.file, self.wait = path, _target(path, Path(file)), wait
        self._copied: object = None
        self._is_due, self._is_over = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="collodb-publish", daemon=True)

    def __enter__(self) -> Self:
        history = {"began": None}
        if self.path.exists():
            with Session(self.path, self.wait) as session, session.as_stored():
                history = _history(session)
        _require_same_index(self.path, self.file, history)
        self._thread.start()
        return self

    def notify(self) -> None:
        self._is_due.set()

    def __exit__(self, failure: object, *_: object) -> None:
        self._is_over.set()
        self._is_due.set()
        self._thread.join()
        if failure is not None:
            self._try()
        elif not self._is_fresh():
            backup(self.path, self.file, self.wait)

    def _is_fresh(self) -> bool:
        return not self.path.exists() or (self.file.exists() and self._copied == self._state())

    def _state(self) -> object:
        with Session(self.path, self.wait) as session, session.as_stored():
            return session.stamp

    def _run(self) -> None:
        while self._is_due.wait() and not self._is_over.is_set():
            self._is_due.clear()
            began = time.monotonic()
            self._try()
            if self._is_over.wait(max(INTERVAL, REST * (time.monotonic() - began))):
                return

    def _try(self) -> None:
        try:
            if not self._is_fresh():
                state = self._state()
                backup(self.path, self.file, self.wait)
                self._copied = state
        except CollodbError as error:
            log.warning("%s was not refreshed: %s", self.file, error)
