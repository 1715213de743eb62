"""DuckDB instances: one for each job, so that no job sees another's settings, tables or failure.

An instance lives in memory and attaches the file, so its UDFs and temporary tables outlast the
lock. Starting one costs more than a small query, so those that are done wait for the next job.
"""

import atexit
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from collodb.errors import StorageError
from collodb.storage import pvalues, spill
from collodb.storage.statements import literal

CATALOG = "collodb"
PART = "subcorpus"
"""A database in memory with a part of the file, which is detached with it."""
SPARES = 8

_BUSY = re.compile(
    "Could not set lock|file handle conflict|already attached|being detached|another process"
)
_HOLDER = re.compile(r"(?:held in|open in)\s+(.*?\(PID \d+\))", re.DOTALL)

Setup = tuple[str, ...]
"""Statements that prepare an instance for good. Only jobs that want the same can share it."""


class Database:
    """Get one from `borrow`, and `release` it."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.pid = setup, os.getpid()
        self.path: Path | None = None
        """The file that is attached."""
        self.stamp: Hashable = None
        """The state that it was in then."""
        self.in_use = self.is_spent = False
        self.kept: dict[str, Hashable] = {}
        """Its databases in memory, each with the state of the file that it was made from."""
        self._spill: spill.Spill | None = None
        with suppress(OSError):  # with no folder to write in, what fits in memory still works
            if not _all:
                spill.sweep()
            self._spill = spill.Spill()
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "temp_directory": str(self._spill.path / "data") if self._spill else "",
        }
        self.owner = duckdb.connect(config=config)
        pvalues.register(self.owner)
        self.owner.execute(";".join(["set global python_enable_replacements = false", *setup]))

    @property
    def is_inherited(self) -> bool:
        """Whether this is a forked child's copy, which has no threads and must touch no file."""
        return self.pid != os.getpid()

    def attach(self, path: Path, write: bool) -> str | None:
        """Attach the file, or say who is in the way."""
        self.detach()
        try:
            self.owner.execute(
                f"attach {literal(str(path))} as {CATALOG} (type duckdb, read_only {not write})"
            )
        except duckdb.Error as error:
            if _BUSY.search(str(error)):
                found = _HOLDER.search(str(error))
                return found[1] if found else "another DuckDB connection"
            if "not a valid DuckDB" in str(error):
                raise StorageError(
                    f"{path} is not a database. The index comes first: collodb VERB INDEX ..."
                ) from error
            raise StorageError(f"Cannot open {path}: {error}") from error
        except BaseException:  # Ctrl-C, which may have come too late to stop it
            self.path = path
            self.detach()
            raise
        self.path = path
        return None

    def detach(self) -> None:
        if self.path and not self.is_inherited:
            self.path = self.stamp = None
            self.kept.pop(PART, None)
            try:
                for name in (CATALOG, PART):
                    self.owner.execute(f"detach database if exists {name}")
            except duckdb.Error:
                # A checkpoint that fails here, on a full disk, leaves the commits safe in the log.
                self.is_spent = True

    def use(self) -> None:
        """Keep `evict` away, until `rest`."""
        with _registry:
            self.in_use = True

    def rest(self) -> None:
        """Stay attached, and so keep what was read, though the file is no longer locked."""
        if sys.platform == "win32":  # where an open file is a locked one
            self.detach()
        self.in_use = False

    def release(self) -> None:
        if self.is_inherited:
            return
        with _registry:
            if self.path not in _warm:
                self.detach()
            if self.is_spent or not self._works():
                self.close()
                return
            _spares.append(self)
            if len(_spares) > SPARES:
                _spares.pop(0).close()

    def _works(self) -> bool:
        try:
            self.owner.execute("select 1").fetchall()
        except duckdb.Error:
            return False
        return True

    def close(self) -> None:
        _all.discard(self)
        self.owner.close()
        if self._spill:
            self._spill.remove()


_registry = threading.RLock()
_all: set[Database] = set()
_spares: list[Database] = []
_warm: Counter[Path | None] = Counter()


def borrow(path: Path, setup: Setup = ()) -> Database:
    with _registry:
        fitting = [spare for spare in reversed(_spares) if spare.setup == setup]
        found = max(fitting, key=lambda s: (s.path == path, s.path is None), default=None)
        if found:
            _spares.remove(found)
            return found
    made = Database(setup)
    with _registry:
        _all.add(made)
    return made


def evict(path: Path) -> None:
    """Detach the file wherever it is not in use: DuckDB lets no writer in beside those."""
    with _registry:
        for database in _all:
            if database.path == path and not database.in_use:
                database.detach()


def keep_warm(path: Path, change: int) -> None:
    """Count the `with` blocks on an index. In one, instances keep what they have read of it."""
    with _registry:
        _warm[path] += change
        if _warm[path] <= 0:
            del _warm[path]
            evict(path)


@atexit.register
def _close_spares() -> None:
    with _registry:
        while _spares:
            _spares.pop().close()


def _before_fork() -> None:
    """A child would inherit DuckDB's note that the file is attached, and could never write it."""
    _registry.acquire()
    _close_spares()
    for database in _all:
        if not database.in_use:
            database.detach()


def _in_child() -> None:
    global _registry
    _registry = threading.RLock()
    if _all:
        import ctypes

        # Freeing them, even at exit, would write to the parent's file and wait for its threads.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(list(_all)))
        _all.clear()


if sys.platform != "win32":
    os.register_at_fork(
        before=_before_fork, after_in_parent=lambda: _registry.release(), after_in_child=_in_child
    )
