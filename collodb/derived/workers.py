"""Where the counting runs: this machine's threads, or a Dask cluster, behind one `submit`."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

from collodb.errors import UsageError
from collodb.storage.session import Session

DEFAULT_MEMORY = 2 << 30
LEAST_MEMORY = 500_000_000


class Task(Protocol):
    def result(self) -> Any: ...


class Workers:
    """Threads. NumPy, Arrow and DuckDB all leave the interpreter free while they work."""

    coarseness = 1
    """How many times larger than usual to make tasks, where each has a cost of its own."""

    def __init__(self, threads: int | None = None, memory_limit: str | int | None = None) -> None:
        if threads is not None and threads < 1:
            raise UsageError("--threads must be 1 or more.")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.cores = cores or 1
        self.memory = DEFAULT_MEMORY if memory_limit is None else _bytes(memory_limit)
        # A thread at work needs about 100 MB.
        self.width = min(threads or self.cores, max(2, self.memory >> 28))
        self.writers = min(self.width, 8)
        spare = max(self.memory - (200 << 20) - self.width * (80 << 20), 250 << 20)
        self.text_size = spare // 8
        """The bytes of text in one commit."""
        self._pool = ThreadPoolExecutor(self.width, "collodb")

    @property
    def tokens(self) -> int:
        """The tokens to count at a time."""
        return self.text_size // 5

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Task:
        """Call the function. As under Dask, an argument that is a task stands for its result."""
        return self._pool.submit(_call, function, *arguments)

    def keep(self, value: object) -> Task:
        """Put a value where the tasks run."""
        return self.submit(lambda: value)

    def wait(self, tasks: Iterable[Task]) -> None:
        """Wait for tasks without fetching their results."""
        for done in [self.submit(bool, task) for task in tasks]:
            done.result()

    def results(self, tasks: Iterable[Task]) -> Iterator[Any]:
        """The results in order, starting only a few tasks ahead of the reader."""
        started: deque[Task] = deque()
        for task in tasks:
            started.append(task)
            if len(started) > 2 * self.width:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()

    def stop(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    @property
    def limits(self) -> dict[str, object]:
        """DuckDB's share of the threads and memory."""
        limits: dict[str, object] = {"memory_limit": f"{self.memory // 10 + 50_000_000}B"}
        if self.writers != self.cores:  # setting it at all restarts DuckDB's threads
            limits["threads"] = self.writers
        return limits

    @contextmanager
    def running(self, session: Session) -> Iterator[None]:
        """Hold DuckDB to its share, and stop the threads after."""
        with session.limited(**self.limits):
            try:
                yield
            finally:
                self.stop()


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    # Tasks start in order, so one that is waited for is already running.
    return function(*(a.result() if isinstance(a, Future) else a for a in arguments))


def _bytes(limit: str | int) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *([KMGT]?)(I?)B?", str(limit).strip().upper())
    if not found:
        raise UsageError(f"--memory-limit must be a size such as 1GB or 800MB, not {limit!r}.")
    size = int(float(found[1]) * (1024 if found[3] else 1000) ** " KMGT".index(found[2] or " "))
    if size < LEAST_MEMORY:
        raise UsageError("--memory-limit must be 500MB or more.")
    return size
