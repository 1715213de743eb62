"""Rows from a pipe, passed on by the clock even when the pipe goes quiet."""

import queue
import threading
import time
from collections.abc import Iterator

from collodb.sources.limits import Unreadable
from collodb.sources.rows import DUE, Row

_AHEAD = 256
"""Rows that are read while the caller is busy."""


def paced(rows: Iterator[Row], seconds: float, stops_at_fault: bool) -> Iterator[Row]:
    """The rows, with `DUE` among them every so often from the first one on."""
    arrived: queue.Queue[Row | BaseException | None] = queue.Queue(_AHEAD)
    abandoned = threading.Event()

    def pump() -> None:
        try:
            for row in rows:
                arrived.put(row)
                if abandoned.is_set():
                    return
            arrived.put(None)
        except BaseException as error:
            arrived.put(error)

    # A read from a pipe cannot be cancelled, so the thread must not keep the process alive.
    threading.Thread(target=pump, daemon=True).start()
    try:
        item = arrived.get()
        deadline = time.monotonic() + seconds
        while item is not None:
            if isinstance(item, BaseException):
                raise item
            if isinstance(item[1], Unreadable) and stops_at_fault:
                yield 0, DUE  # A pipe cannot be read again for the rows before it.
            yield item
            if item[1] is DUE:  # Counting from here, a slow commit does not make every row due.
                deadline = time.monotonic() + seconds
            try:
                wait = deadline - time.monotonic()
                item = arrived.get(timeout=wait) if wait > 0 else (0, DUE)
            except queue.Empty:
                item = (0, DUE)
    finally:
        abandoned.set()
        while not arrived.empty():
            arrived.get()
