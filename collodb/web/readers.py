"""The processes in which a server reads.

DuckDB's limits do not cover the making of one huge value, and nothing interrupts Python. Only a
process can always be stopped.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from collodb.errors import CollodbError, LimitError
from collodb.index import Index
from collodb.index.operations import operations
from collodb.storage import spill
from collodb.storage.confinement import Confinement
from collodb.web.calls import Answer, Limits, call

IDLE = 10
"""The most readers that wait for work."""
GRACE = 1.0
"""Seconds that a reader has to stop by itself, which keeps what it has loaded."""
BASE = 400 << 20
"""The memory of a reader that has no query."""

_POLL = 0.02
_PROGRAM = """
from collodb.index.startup import economise
economise()
from collodb.web.readers import work
work()
"""


class Readers:
    def __init__(self, index: Index, limits: Limits) -> None:
        self.index, self.limits = index, limits
        self._idle, self._mutex = [_Reader(index, limits)], threading.Lock()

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
        if len(self._idle) < IDLE and reader.memory() < BASE + self.limits.guard().memory:
            self._idle.append(reader)
        else:
            reader.kill()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _take(self) -> "_Reader":
        """The one that worked last has most in its caches."""
        with self._mutex:
            while True:
                while len(self._idle) < 2:  # starting is slow, so one is always left in reserve
                    self._idle.insert(0, _Reader(self.index, self.limits))
                if (reader := self._idle.pop()).memory():
                    return reader
                reader.kill()


class _Reader:
    """Not from `multiprocessing`, which would run the caller's own script again."""

    def __init__(self, index: Index, limits: Limits) -> None:
        self._limits, self._is_ready = limits, False
        self._process = psutil.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the server
        )
        self._answers = SimpleQueue[Any]()
        threading.Thread(target=self._listen, daemon=True).start()
        _send(self._process.stdin, (index, limits))

    def _listen(self) -> None:
        try:
            with self._process.stdout as stream, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._answers.put(pickle.load(stream))
        finally:
            self._answers.put(LimitError("The query crashed, or the machine ran out of memory."))

    def ask(
        self, name: str, values: Mapping[str, Any], abandoned: threading.Event
    ) -> Answer | Exception:
        """What it answers. If this raises, the reader is not fit for more."""
        if not self._is_ready and (failure := self._answers.get()):
            raise failure
        self._is_ready, is_cancelled, guard = True, False, self._limits.guard()
        deadline = time.monotonic() + GRACE + (guard.seconds or float("inf"))
        _send(self._process.stdin, (name, values))
        while True:
            with suppress(Empty):
                return self._answers.get(timeout=_POLL)
            if abandoned.is_set() and not is_cancelled:
                _send(self._process.stdin, None)
                deadline, is_cancelled = time.monotonic() + GRACE, True
            if self.memory() > BASE + 1.5 * guard.memory:
                raise guard.out_of_memory()
            if time.monotonic() > deadline:
                raise LimitError("It was cancelled.") if is_cancelled else guard.out_of_time()

    def memory(self) -> int:
        """0 if it has died."""
        try:
            return self._process.memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        spill.sweep()


def _send(stream: IO[bytes], message: object) -> None:
    with suppress(BrokenPipeError):  # whoever listens to the other end notices its death
        stream.write(pickle.dumps(message))
        stream.flush()


def work() -> None:
    """A reader's life. Calls come on stdin, where None cancels one, and answers go to stdout."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    index, limits = pickle.load(sys.stdin.buffer)
    jobs = SimpleQueue[tuple[str, Mapping[str, Any], Confinement]]()

    def listen() -> None:
        try:
            while True:
                if job := pickle.load(sys.stdin.buffer):
                    guard = limits.guard()
                    jobs.put((*job, guard))
                else:
                    guard.cancel()
        finally:  # the server has gone
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    _send(answers, None)
    with index:
        while True:
            name, values, guard = jobs.get()
            try:
                _send(answers, call(index, operations("http")[name], values, guard))
            except CollodbError as error:
                _send(answers, error)
            except Exception:
                _send(answers, RuntimeError(traceback.format_exc()))
