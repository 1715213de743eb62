"""A job's hold on the index: reading, reserving, writing, and replacing the file."""

import logging
import math
import pkgutil
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from collodb.storage import drafts, older, schema
from collodb.storage.access import Access, uninterrupted
from collodb.storage.connection import Connection
from collodb.storage.database import CATALOG

log = logging.getLogger("collodb")

Value = TypeVar("Value")
Progress = Callable[[int, int | None], None]
Converter = Callable[["Session", Path], None]

_memos: dict[Path, tuple[Hashable, dict[Hashable, Any]]] = {}


class Session(Connection):
    """One job's connection. It holds the file only inside `reading`, `reserved` and `writing`."""

    def __init__(self, path: Path, wait: float, untouched: bool = False) -> None:
        """An `untouched` file is only read, even if a killed writer left it untidy."""
        super().__init__(path)
        self.wait, self._untouched = wait, untouched
        self.access = self._access(path, wait)
        self._source = self.access
        """What is read: the file, or the upgraded copy of an older one."""
        self._readers = 0
        self._is_writable = self._is_aside = False
        self._callbacks: list[Callable[[], object]] = []

    def _access(self, path: Path, wait: float) -> Access:
        return Access(path, wait, self.database, self._limits.check if self._limits else bool)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Hold the file so that all statements see the same commit."""
        self._readers += 1
        try:
            with self._translating():
                if self._readers == 1:
                    self._enter()
                yield
        finally:
            self._readers -= 1
            if not self._readers:
                self._source.leave()

    @contextmanager
    def as_stored(self) -> Iterator[None]:
        """Read the file itself, whatever its format. Not for use inside another hold."""
        try:
            with self._translating():
                self._enter_file()
                yield
        finally:
            self.access.leave()

    def is_older(self) -> bool:
        """Whether the next write will upgrade the file. Not for use inside a hold."""
        with self.as_stored():
            return self._is_older()

    @contextmanager
    def reserved(self, convert: Converter | None = None) -> Iterator[None]:
        """Read, and keep other writers out. Readers go on. An older format is upgraded first."""
        if self.access.lock.is_held and self._readers:
            with self.reading():
                yield
            return
        self._source.leave()  # or we could wait for a writer that is waiting for us
        with self._translating(), self.access.reserving():
            if self._enter_file():
                drafts.sweep(self.path)
                with self.replacing() as draft:
                    log.warning("Upgrading %s, which has an older format.", self.path)
                    self._convert(draft, convert)
                older.forget(self.path)
            self._readers += 1
            try:
                yield
            finally:
                self._readers -= 1
                if not self._readers:
                    self.access.leave()

    @contextmanager
    def writing(self, aside: bool = False) -> Iterator[None]:
        """One transaction. Readers wait for it, unless it runs `aside`, on a copy of the file."""
        with self.holding(self.catalog == CATALOG, aside):
            self.cursor.begin()
            self._in_transaction, earlier = True, len(self._callbacks)
            try:
                if self.catalog == CATALOG and not schema.is_current(self.cursor):
                    schema.install(self.cursor)
                yield
                with uninterrupted():
                    self.cursor.commit()
                    earlier = len(self._callbacks)
                    if not self._is_aside:
                        self._call_back()
            except BaseException:
                del self._callbacks[earlier:]
                if not self.database.is_inherited:
                    with suppress(duckdb.Error):
                        self.cursor.rollback()
                raise
            finally:
                self._in_transaction = False

    def on_commit(self, callback: Callable[[], object]) -> None:
        """Call this if and when the transaction is safely stored, with Ctrl-C held off."""
        self._callbacks.append(callback)

    def _call_back(self) -> None:
        while self._callbacks:
            self._callbacks.pop(0)()

    @contextmanager
    def holding(self, write: bool, aside: bool = False) -> Iterator[None]:
        """Keep the file attached, as for several transactions with one checkpoint after them."""
        if not write or self._is_writable:
            with self.reading():
                yield
            return
        with self.reserved():
            try:
                with self.access.writing(aside, self._call_back) as self._is_aside:
                    self._is_writable = True
                    self.use(self.catalog)
                    yield
            finally:
                self._is_writable = self._is_aside = False
                self._callbacks.clear()
                if self._readers > 1:  # an outer block goes on reading
                    self._enter_file()

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Inside `reserved`: the path for a file that replaces the index when the block ends."""
        with self.access.replacing() as draft:
            self.use(self.catalog)
            yield draft
        self._enter_file()

    def _enter_file(self) -> bool:
        """Hold the file itself, and say whether its format is an older one."""
        self._source = self.access
        self.access.enter()
        self.cursor.execute(f"use {CATALOG}")
        is_older = self._is_older()
        self.use(self.catalog)
        return is_older

    def _is_older(self) -> bool:
        return self._recall("older", lambda: schema.needs_upgrade(self.cursor, self.path))

    def _enter(self) -> None:
        if self._enter_file():
            self._source = self._upgraded_copy()
            self.access.leave()
            self._source.enter()
            self.use(self.catalog)
        elif not self._untouched and self.access.needs_recovery():
            self.access.leave()
            self.access.recover()
            self._enter_file()
        if self._limits:
            last = f"select max(commit) from {CATALOG}._collodb.commits"
            self._limits.commit = self._recall("commit", lambda: self.execute(last)[0][0].as_py())

    def _upgraded_copy(self) -> Access:
        path = older.copy_of(self.path, (self.access.stamp, schema.fingerprint()))
        copy = self._access(path, math.inf)
        if not path.exists():
            older.make_room(self.path, path)
            with copy.reserving():
                if not path.exists():
                    log.warning(
                        "%s has an older format. Making an upgraded copy to read, in %s. "
                        "`collodb upgrade` changes the index itself.",
                        *(self.path, path.parent),
                    )
                    with drafts.replacing(path) as draft:
                        self._convert(draft)
        return copy

    @property
    def stamp(self) -> Hashable:
        """Something that changes whenever the file does. None unless it is held for reading."""
        return None if self._is_writable else self._source.stamp

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """What `compute` gives, worked out once for as long as the file does not change."""
        return self._recall(key, compute) if self.catalog == CATALOG else compute()

    @contextmanager
    def kept(
        self, name: str, build: Callable[[str], object], key: Hashable = None
    ) -> Iterator[None]:
        """Make names resolve in a database in memory, built again if the file or `key` changes."""
        before, kept = self.catalog, self.database.kept
        try:
            if kept.get(name) != (self.path, self.stamp, key) or self.stamp is None:
                kept.pop(name, None)
                self.execute(f"detach database if exists {name}; attach ':memory:' as {name}")
                build(name)
                kept[name] = self.path, self.stamp, key
            self.use(name)
            yield
        finally:
            self.catalog = before
            with suppress(duckdb.Error):
                self.use(before)

    def has_current_views(self) -> bool:
        """Whether the file's views and macros are this release's."""
        return self._recall("views", lambda: schema.is_current(self.cursor))

    def _recall(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if self.stamp is None:
            return compute()
        stamp, memo = _memos.get(self._source.path, (None, {}))
        if stamp != self.stamp:
            if len(_memos) > 16:
                _memos.clear()
            _memos[self._source.path] = self.stamp, (memo := {})
        if key not in memo:
            memo[key] = compute()
        return memo[key]

    def _convert(self, draft: Path, convert: Converter | None = None) -> None:
        # The one call upwards: an upgrade recounts, which takes all of ingestion.
        convert = convert or pkgutil.resolve_name("collodb.ingestion.upgrade:convert")
        limits, self._limits = self._limits, None  # no request's time would be enough
        try:
            Context().run(convert, self, draft)
        finally:
            self._limits = limits
