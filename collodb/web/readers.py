"""The processes in which a server reads.

DuckDB's limits do not cover the making of one huge value, and nothing interrupts Python. Only a
process can always be stopped.
"""

import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil

from collodb.errors import CollodbError, LimitError
from collodb.index import Index
from collodb.index.operations import operations
from collodb.storage import spill
from collodb.storage.confinement import Confinement
from collodb.web.calls import Answer, Limits, call

IDLE = 8
"""The most readers that wait for work."""
GRACE = 1.0
"""Seconds that a reader has to stop by itself, which keeps what it has loaded."""
BASE = 400 << 20
"""The memory of a reader that has no query."""

_POLL = 0.02
_context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
# Loaded once for all readers. DuckDB would load pandas, if it is there, at each one's first query.
_context.set_forkserver_preload([__name__, "collodb.cli", "collodb.storage.session", "pandas"])


class Readers:
    def __init__(self, index: Index, limits: Limits) -> None:
        self.index, self.limits = index, limits
        self._idle: list[_Reader] = []

    def start(self) -> None:
        self._idle.append(_Reader(self.index, self.limits))

    def stop(self) -> None:
        while self._idle:
            self._idle.pop().kill()

    def ask(self, name: str, values: Mapping[str, Any], abandoned: threading.Event) -> Answer:
        reader = self._take()
        try:
            outcome = reader.ask(name, values, abandoned)
        except BaseException:
            reader.kill()
            raise
        if len(self._idle) < IDLE and reader.memory() < BASE + (self.limits.memory_mb << 20):
            self._idle.append(reader)
        else:
            reader.kill()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _take(self) -> "_Reader":
        """The one that worked last has most in its caches."""
        with suppress(IndexError):
            while not (reader := self._idle.pop()).memory():
                reader.kill()
            return reader
        return _Reader(self.index, self.limits)


class _Reader:
    def __init__(self, index: Index, limits: Limits) -> None:
        self._pipe, theirs = _context.Pipe()
        self._limits = limits
        with theirs:
            started = _context.Process(target=_work, args=(theirs, index, limits), daemon=True)
            started.start()
        self._process = psutil.Process(started.pid)

    def ask(
        self, name: str, values: Mapping[str, Any], abandoned: threading.Event
    ) -> Answer | Exception:
        """What it answers. If this raises, the reader is not fit for more."""
        guard, began = self._limits.guard(), time.monotonic()
        deadline, is_cancelled = began + GRACE + (guard.seconds or float("inf")), False
        try:
            self._pipe.send((name, values))
            while not self._pipe.poll(_POLL):
                if abandoned.is_set() and not is_cancelled:
                    self._pipe.send(None)
                    deadline, is_cancelled = time.monotonic() + GRACE, True
                if self.memory() > BASE + 1.5 * guard.memory:
                    raise guard.out_of_memory()
                if time.monotonic() > deadline:
                    raise LimitError("It was cancelled.") if is_cancelled else guard.out_of_time()
            return self._pipe.recv()
        except (EOFError, OSError) as error:
            raise LimitError("The query crashed, or the machine ran out of memory.") from error

    def memory(self) -> int:
        """0 if it has died."""
        try:
            return self._process.memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def kill(self) -> None:
        self._pipe.close()
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            self._process.kill()
            self._process.wait(GRACE)
        spill.sweep()


def _work(pipe: Connection, index: Index, limits: Limits) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    jobs = queue.SimpleQueue[tuple[str, Mapping[str, Any], Confinement]]()

    def listen() -> None:
        guard = limits.guard()
        try:
            while True:
                if job := pipe.recv():
                    jobs.put((*job, guard := limits.guard()))
                else:
                    guard.cancel()
        finally:  # the server has gone
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with index:
        while True:
            name, values, guard = jobs.get()
            try:
                pipe.send(call(index, operations("http")[name], values, guard))
            except CollodbError as error:
                pipe.send(error)
            except Exception:
                pipe.send(RuntimeError(traceback.format_exc()))
