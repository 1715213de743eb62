"""Running calls for somebody who is not trusted with the machine."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Self

import duckdb
import pyarrow as pa

from collodb.errors import LimitError, QueryError
from collodb.storage import older
from collodb.storage.database import Setup
from collodb.storage.locks import beside
from collodb.storage.statements import literal

SPILL = 4
"""How many times its memory a call may put on disk."""

current: ContextVar["Confinement | None"] = ContextVar("confinement", default=None)


class Confinement:
    """In this block, SQL reaches nothing but the index: no file, extension, setting or network.

    `seconds` is for the whole block. `rows` is for each result of the user's own SQL.
    """

    def __init__(
        self, seconds: float | None = 10, rows: int | None = 100_000, memory: int = 1 << 30
    ) -> None:
        self.seconds, self.rows, self.memory = seconds, rows, memory
        self.commit: int | None = None
        """The last commit in the index, as the block last saw it."""
        self._refusal: str | None = None
        self._cursors: set[duckdb.DuckDBPyConnection] = set()
        self._mutex, self._alarm, self._is_over = threading.Lock(), threading.Event(), False

    def __enter__(self) -> Self:
        self._token = current.set(self)
        threading.Thread(target=self._watch, name="collodb-limit", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        current.reset(self._token)
        self._is_over = True
        self._alarm.set()

    def cancel(self) -> None:
        """Stop the calls in the block, from any thread."""
        self._refusal = self._refusal or "The call was cancelled."
        self._alarm.set()

    def check(self) -> None:
        if self._refusal:
            raise LimitError(self._refusal)

    def _watch(self) -> None:
        if not self._alarm.wait(self.seconds):
            self._refusal = str(self.out_of_time())
        while not self._is_over:  # a statement that was just starting may miss one interrupt
            with self._mutex, suppress(duckdb.Error):
                for cursor in self._cursors:
                    cursor.interrupt()
            time.sleep(0.05)

    @contextmanager
    def watching(self, cursor: duckdb.DuckDBPyConnection) -> Iterator[None]:
        """Let the statements of this block be interrupted."""
        self.check()
        with self._mutex:
            self._cursors.add(cursor)
        try:
            yield
        except (duckdb.Error, OSError, pa.ArrowException):
            self.check()
            raise
        finally:
            with self._mutex:
                self._cursors.discard(cursor)

    def setup(self, path: Path) -> Setup:
        """DuckDB never lets an instance have its access back."""
        logs = ("", ".wal", ".wal.checkpoint", ".checkpoint.wal", ".wal.recovery", ".recovery.wal")
        files = [literal(f"{file}{log}") for file in (path, beside(path, "draft")) for log in logs]
        return (
            f"set memory_limit = '{self.memory}B'",
            f"set max_temp_directory_size = '{SPILL * self.memory}B'",
            f"set allowed_paths = [{', '.join(files)}]",
            f"set allowed_directories = [{literal(str(older.folder(path)))}]",
            "set autoload_known_extensions = false",
            "set enable_external_access = false",
        )

    def fetch(self, cursor: duckdb.DuckDBPyConnection, sql: str, parameters: object) -> pa.Table:
        """The rows of a statement, unless they are too many."""
        # In each version, the other call would gather all the rows first.
        is_first = duckdb.__version__.startswith("1.")
        result = cursor.execute(sql, parameters) if is_first else cursor.sql(sql, params=parameters)
        batches, rows, size = [], 0, 0
        with result.to_arrow_reader(10_000) as reader:
            try:
                for batch in reader:
                    batches.append(batch)
                    rows, size = rows + len(batch), size + batch.nbytes
                    if self.rows is not None and rows > self.rows:
                        raise LimitError(
                            f"The result passes the limit of {self.rows:,} rows. Add a LIMIT."
                        )
                    if size > self.memory // 4:
                        raise self.out_of_memory()
            except (OSError, pa.ArrowException) as error:  # how DuckDB's come through Arrow
                self.check()
                if "Out of Memory" in str(error):
                    raise self.out_of_memory() from error
                raise QueryError(str(error)) from error
            return pa.Table.from_batches(batches, reader.schema)

    def out_of_time(self) -> LimitError:
        return LimitError(f"This passed the time limit of {self.seconds:g} seconds. Ask for less.")

    def out_of_memory(self) -> LimitError:
        return LimitError(f"This passed the memory limit of {self.memory >> 20} MiB. Ask for less.")
