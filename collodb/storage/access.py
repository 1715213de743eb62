"""Taking turns at the file: many readers or one writer, in any threads and processes.

A reader marks the file. A writer holds `.NAME.lock`, which stops only other writers. To write, it
shuts `.NAME.gate`, at which new readers wait, and lets those inside finish. If they are slow, it
opens the gate again and writes to a copy, which then takes the file's place.
"""

import logging
import os
import shutil
import signal
import sys
import threading
import time
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from collodb.errors import LockError, StorageError
from collodb.storage import drafts, locks
from collodb.storage.database import CATALOG, Database, evict
from collodb.storage.locks import Handle, Lock, beside

log = logging.getLogger("collodb")

POLL = 0.004
PATIENCE = 0.5
"""Seconds for which the gate first stays shut while readers finish."""
TURN, PAUSE = 0.25, 0.03
"""After writing for a TURN, a process leaves the file alone for a PAUSE."""
COPY_RATE = 500e6
"""Bytes a second. A writer waits about as long as a copy would take before it makes one."""

_HEADERS = 3 * 4096  # DuckDB's, which change with every checkpoint even if the file's time does not
_turns: dict[Path, tuple[float, float]] = {}


class Access:
    def __init__(
        self, path: Path, wait: float, database: Database, check: Callable[[], object]
    ) -> None:
        """`check` is called while waiting, and may raise."""
        self.path, self.wait, self.database, self._check = path, wait, database, check
        self.lock, self._gate = Lock(beside(path, "lock")), Lock(beside(path, "gate"))
        self.stamp: Hashable = None
        """The state of the file, while it is held for reading."""
        self._mark: Handle | None = None

    def enter(self) -> None:
        """Hold the file for reading, until `leave`."""
        self.leave()
        self._await(self._try_enter)

    def leave(self) -> None:
        self.stamp = None
        self.database.rest()
        if self._mark:
            self._mark.close()  # which drops DuckDB's lock too
            self._mark = None

    def is_current(self) -> bool:
        """Whether the file that is held still has the index's name."""
        return self._mark is not None and self._mark.is_at(self.path)

    def _try_enter(self) -> str | None:
        if holder := self._gate.holder():
            return holder
        before, database = self._state(), self.database
        database.use()
        try:
            # Attach first. If this process is writing to the file, DuckDB refuses unopened.
            is_fresh = database.path != self.path
            if is_fresh and (holder := self._attach_as(before)):
                return holder
            self._mark = mark = Handle(self.path)
            is_marked = locks.mark_reader(mark)
            # A writer shuts the gate and then looks for marks, so one of us sees the other.
            if holder := self._gate.holder():
                return holder
            stamp = (before, zlib.crc32(mark.read(_HEADERS)))
            is_same = mark.is_at(self.path) and self._state() == before
            if not (is_marked and is_same and (is_fresh or stamp == database.stamp)):
                database.detach()
                return "" if is_marked or not is_fresh else "another DuckDB connection"
            self.stamp = database.stamp = stamp
            return None
        finally:
            if self.stamp is None:
                self.leave()

    def _attach_as(self, state: Hashable) -> str | None:
        try:
            return self.database.attach(self.path, write=False)
        except StorageError:
            if self._state() == state:
                raise
            return "a writer"

    def _state(self) -> Hashable:
        if not self.path.is_file():
            raise StorageError(f"There is no index at {self.path}. `collodb ingest` creates one.")
        status, logged = self.path.stat(), None
        with suppress(FileNotFoundError):
            logged = drafts.wal(self.path).stat().st_size
        return status.st_ino, status.st_size, status.st_mtime_ns, logged

    @contextmanager
    def reserving(self) -> Iterator[None]:
        """Hold the writer's lock. The file need not exist."""
        if self.lock.is_held:
            yield
            return
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise StorageError(f"Cannot write to {self.path}: it is read-only.")
        written, ended = _turns.get(self.path, (0, 0))
        if written > TURN:
            time.sleep(max(0, ended + PAUSE - time.monotonic()))
            _turns.pop(self.path, None)
        try:
            with drafts.explaining(self.path):
                self._await(lambda: None if self.lock.take() else self.lock.holder() or "collodb")
            if self.lock.was_abandoned:
                drafts.sweep(self.path)
            yield
        finally:
            self.lock.release()

    @contextmanager
    def writing(self, aside: bool, swapped: Callable[[], None]) -> Iterator[bool]:
        """Attach for writing, under the writer's lock. Says whether the writes go to a copy."""
        self.leave()
        began = time.monotonic()
        try:
            if not aside and self._shut_out_readers(may_copy=True):
                yield False
                return
        finally:
            self._let_readers_in(began)
        with ExitStack() as stack:
            draft = stack.enter_context(self.replacing())
            drafts.copy(self.path, draft)
            try:
                self.database.attach(draft, write=True)
                yield True
                self.database.owner.execute(f"checkpoint {CATALOG}")
            finally:
                self.database.detach()
            with uninterrupted():
                stack.close()
                swapped()

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Under the writer's lock, a path whose file is to take the place of the index."""
        if drafts.wal(self.path).exists():
            self._fold()
        self.enter()  # the mark keeps out plain DuckDB writers, whose work would be lost
        try:
            if drafts.wal(self.path).exists():
                raise StorageError(f"Cannot fold {self.path}.wal into the index. Is the disk full?")
            with drafts.replacing(self.path) as draft:
                yield draft
                self.database.detach()
                if sys.platform == "win32":  # which cannot replace an open file
                    self.leave()
            evict(self.path)
        finally:
            self.leave()

    def needs_recovery(self) -> bool:
        """Whether a writer was killed, and no other has come since."""
        is_littered = drafts.wal(self.path).exists() or self.lock.path.exists()
        return is_littered and not self.lock.is_held and not self.lock.holder()

    def recover(self) -> None:
        """Clear up after a killed writer, if that can be done without waiting."""
        hasty = Access(self.path, 0, self.database, self._check)
        with suppress(StorageError, OSError), hasty.reserving():
            if drafts.wal(self.path).exists():
                hasty._fold()

    def _fold(self) -> None:
        self.leave()
        began = time.monotonic()
        try:
            self._shut_out_readers(may_copy=False)
        finally:
            self._let_readers_in(began)

    def _shut_out_readers(self, may_copy: bool) -> bool:
        """Attach for writing, behind the shut gate. False if a copy would be quicker."""
        self.database.use()
        self.database.detach()
        began = opens = shuts = time.monotonic()
        patience, gave_up = PATIENCE, False

        def attempt() -> str | None:
            nonlocal opens, shuts, patience, gave_up
            now = time.monotonic()
            if self._gate.is_held and now > opens:
                self._gate.release()
                shuts, patience = now + PATIENCE, 2 * patience
                gave_up = may_copy and self._is_worth_copying(now - began)
                return None if gave_up else "a reader"
            if not self._gate.is_held:
                if now < shuts or not self._gate.take():
                    return "a reader"
                opens = now + patience
            if locks.has_readers(self.path):
                return "a reader"
            evict(self.path)
            if (holder := self.database.attach(self.path, write=True)) and now - began > 10 * POLL:
                self._gate.release()  # it is no collodb reader, so the gate would not help
                shuts = now + 10 * POLL
            return holder

        self._await(attempt)
        return not gave_up

    def _is_worth_copying(self, waited: float) -> bool:
        status = self.path.stat()
        return (
            sys.platform != "win32"
            and waited > status.st_size / COPY_RATE
            and os.geteuid() in (0, status.st_uid)
            and status.st_nlink == 1
            and status.st_dev == self.path.parent.stat().st_dev
            and shutil.disk_usage(self.path).free > 2 * status.st_size
            and not drafts.wal(self.path).exists()
        )

    def _let_readers_in(self, began: float) -> None:
        with uninterrupted():
            if self._gate.is_held:
                self.database.detach()
                self._gate.release()
                now = time.monotonic()
                written, ended = _turns.get(self.path, (0, 0))
                _turns[self.path] = (written * (began - ended < PAUSE) + now - began, now)
            self.database.rest()

    def _await(self, attempt: Callable[[], str | None]) -> None:
        """Try until nobody is in the way. An empty name means: try again at once."""
        began, told, known = time.monotonic(), False, "a reader"
        while (holder := attempt()) is not None:
            self._check()
            if not holder:
                continue
            known = known if "PID" in known and "PID" not in holder else holder
            waited = time.monotonic() - began
            if waited >= self.wait:
                raise LockError(
                    f"{self.path} is still held by {known} after {self.wait:g} seconds. "
                    "Close it there, or raise --wait."
                )
            if waited > 2 and not told:
                log.warning(
                    "Waiting up to %g seconds for %s, held by %s.", self.wait, self.path, known
                )
                told = True
            time.sleep(POLL if waited < 5 else 5 * POLL)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold off Ctrl-C until the end of the block."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or not callable(handler := signal.getsignal(signal.SIGINT)):
        yield
        return
    caught: list[object] = []
    signal.signal(signal.SIGINT, lambda *_: caught.append(None))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        handler(signal.SIGINT, None)
