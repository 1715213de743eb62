"""One DuckDB instance for each index and process, which holds the file only while it is used.

The instance lives in memory and attaches the file, so its UDFs and cursors outlast the lock, and
it can change between reading and writing under them.
"""

import logging
import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import ClassVar

import duckdb

from collodb.errors import LockError, StorageError
from collodb.storage import pvalues, statements

log = logging.getLogger("collodb")

CATALOG = "collodb"
POLL, TURN, PAUSE = 0.02, 3.0, 0.1
"""Seconds between tries for the lock; after a TURN, a long job leaves it free for a PAUSE."""

_BUSY = re.compile(
    "Could not set lock|file handle conflict|already attached|being detached|another process"
)
_HOLDER = re.compile(r"(?:held in|open in)\s+(.*?\(PID \d+\))", re.DOTALL)


class Database:
    """Get one from `share`, and `release` it."""

    _open: ClassVar[dict[Path, "Database"]] = {}
    _registry: ClassVar = threading.RLock()

    def __init__(self, path: Path) -> None:
        self.path = path
        self.mutex = threading.RLock()
        self._blocks: list[None] = []
        self._residents: list[None] = []
        self._users = self._depth = 0
        self._writable: bool | None = None
        self._turn_began = self._freed = time.monotonic()
        self._spill = tempfile.TemporaryDirectory(prefix="collodb-")  # readable by this user alone
        self.owner = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": self._spill.name}
        )
        pvalues.register(self.owner)

    @classmethod
    def share(cls, path: Path) -> "Database":
        with cls._registry:
            if path not in cls._open:
                cls._open[path] = cls(path)
            cls._open[path]._users += 1
            return cls._open[path]

    def release(self, wait: float) -> None:
        with self._registry:
            self._users -= 1
            if not self._users:
                del self._open[self.path]
                self.owner.close()
                self._spill.cleanup()
                return
        # A thread that has the mutex will do this itself when it is done.
        if self.mutex.acquire(blocking=False):
            try:
                self._rest(wait)
            finally:
                self.mutex.release()

    @contextmanager
    def hold(self, write: bool, wait: float, vet: Callable[[], None]) -> Iterator[None]:
        """Attach the file. `vet` sees it read-only first, so a stranger's is never written."""
        if not self.mutex.acquire(timeout=wait):
            raise LockError(f"Another thread kept {self.path} for {wait:g} seconds. Raise `wait`.")
        self._depth += 1
        try:
            if self._writable is None:
                self._attach(False, wait)
                try:
                    vet()
                except BaseException:
                    self._detach()
                    raise
            if write and not self._writable:
                self._attach(True, wait)
            yield
        finally:
            self._depth -= 1
            try:
                self._rest(wait)
            finally:
                self.mutex.release()

    def block(self) -> AbstractContextManager[None]:
        """Keep the file as it is between calls, for a `with` block on an index."""
        return _listed(self._blocks)

    def resident(self) -> AbstractContextManager[None]:
        """Keep the file attached all the time, for a connection that runs its own SQL."""
        return _listed(self._residents)

    def give_way(self) -> None:
        """Between the commits of a long job, let in whoever may be waiting."""
        with self.mutex:
            if self._depth or self._residents or time.monotonic() - self._turn_began < TURN:
                return
            self._detach()
        time.sleep(max(0, self._freed + PAUSE - time.monotonic()))
        self._turn_began = time.monotonic()

    def begin_turn(self) -> None:
        self._turn_began = time.monotonic()

    def make_writable(self, wait: float) -> None:
        self._attach(True, wait)

    def replace(self, draft: Path) -> None:
        """Put another file in the place of the one that is held for writing, and let go."""
        if os.name == "nt":  # which cannot replace an open file, ours or a rival's
            self._detach()
        draft.replace(self.path)
        self._detach()

    def _rest(self, wait: float) -> None:
        if self._depth or (self._blocks and self._writable is not None):
            return
        if not self._residents:
            self._detach()
        elif self._writable is not False:
            self._attach(False, wait)

    def _detach(self) -> None:
        if self._writable is not None:
            self._writable = None
            # A checkpoint that fails here, on a full disk, leaves the commits safe in the log.
            with suppress(duckdb.Error):
                self.owner.execute(f"detach {CATALOG}")
            self._freed = time.monotonic()

    def _attach(self, write: bool, wait: float) -> None:
        began, told = time.monotonic(), False
        while holder := self._try_attach(write):
            waited = time.monotonic() - began
            if waited >= wait:
                raise LockError(
                    f"{self.path} is still held by {holder} after {wait:g} seconds. "
                    "Close it there, or raise --wait."
                )
            if waited > 0.2 and not told:
                log.warning("Waiting up to %g seconds for %s, held by %s.", wait, self.path, holder)
                told = True
            time.sleep(POLL)

    def _try_attach(self, write: bool) -> str | None:
        """Attach, or say who is in the way."""
        self._detach()
        if not self.path.is_file():
            raise StorageError(f"There is no index at {self.path}. `collodb ingest` creates one.")
        inode = self.path.stat().st_ino
        try:
            self.owner.execute(
                statements.text(
                    "storage/attach",
                    path=statements.literal(str(self.path)),
                    catalog=CATALOG,
                    read_only=str(not write),
                )
            )
        except duckdb.Error as error:
            if _BUSY.search(str(error)):
                found = _HOLDER.search(str(error))
                return found[1] if found else "another connection of this process"
            if "not a valid DuckDB" in str(error):
                raise StorageError(
                    f"{self.path} is not a database. The index comes first: collodb VERB INDEX ..."
                ) from error
            raise StorageError(f"Cannot open {self.path}: {error}") from error
        self._writable = write
        # `compact` may have swapped the file between our opening it and locking it.
        return None if self.path.stat().st_ino == inode else "a compaction"


@contextmanager
def _listed(members: list[None]) -> Iterator[None]:
    members.append(None)
    try:
        yield
    finally:
        members.pop()


def discard(draft: Path) -> None:
    """Delete a database file of our own making, and its log."""
    draft.unlink(missing_ok=True)
    Path(f"{draft}.wal").unlink(missing_ok=True)
