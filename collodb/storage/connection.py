"""The one place that runs SQL and translates its errors."""

import re
import uuid
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from collodb.errors import CollodbError, QueryError, StorageError
from collodb.storage import confinement, readonly, statements
from collodb.storage.database import CATALOG, borrow

# DuckDB 2 recommends `sql` over `execute` for Arrow, but that plans each statement twice.
warnings.filterwarnings("ignore", "Arrow output on a DB-API result", module="collodb")

_STORAGE = (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)


class Connection:
    """A cursor on a DuckDB instance that no other job is using."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._limits = limits = confinement.current.get()
        with self._translating():
            self.database = borrow(path, limits.setup(path) if limits else ())
        self.cursor = self.database.owner.cursor()
        self.catalog = CATALOG
        """The database that names resolve in: the index, or a subcorpus of it."""
        self._in_transaction = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self.database.is_inherited:
            self.cursor.close()
            self.database.release()

    @contextmanager
    def attached(self, path: Path | None = None) -> Iterator[str]:
        """A new database for the length of the block; in memory if there is no path."""
        name, before = f"other_{uuid.uuid4().hex}", self.catalog
        # The storage version is pinned so that a file made with DuckDB 2 still opens in 1.5.
        where = statements.literal(str(path or ":memory:"))
        self.execute(f"attach {where} as {name} (type duckdb, storage_version 'v1.4.0')")
        try:
            with self._translating():
                yield name
        finally:
            self.catalog = before
            for step in ("rollback", "use memory", f"detach {name}", f"use {before}"):
                with suppress(duckdb.Error):
                    self.cursor.execute(step)

    @contextmanager
    def limited(self, **settings: object) -> Iterator[None]:
        """Change DuckDB's settings for the length of the block, and for this session alone."""
        if self._limits:
            settings.pop("memory_limit", None)
        # `reset` would show the old memory limit, and leave the new one in force.
        before = {
            name: self.execute("select current_setting($name)", name=name)[0][0].as_py()
            for name in settings
        }
        for name, value in settings.items():
            self.execute(f"set {name} = $value", value=value)
        try:
            yield
        finally:
            with suppress(duckdb.Error):  # a database that has failed takes no more statements
                for name, value in before.items():
                    self.database.owner.execute(f"set {name} = ?", [value])

    def use(self, catalog: str) -> None:
        self.cursor.execute(f"use {catalog}")
        self.catalog = catalog

    def table(self, name: str, /, **values: Any) -> pa.Table:
        """Run the statements of sql/NAME.sql, as `execute` does."""
        return self.execute(statements.text(name), **values)

    def execute(self, script: str, /, **values: Any) -> pa.Table:
        """Run some statements, and give the rows of the last.

        An Arrow table among the values is a relation of that name; any other binds to `$name`.
        """
        streams = {
            key: _Stream(value) for key, value in values.items() if isinstance(value, pa.Table)
        }
        with self._translating(), self._watched():
            try:
                for key, stream in streams.items():
                    self.cursor.register(key, stream)
                for statement in self.cursor.extract_statements(script):
                    wanted = {key: values[key] for key in statement.named_parameters}
                    self.cursor.execute(statement, wanted)
                return self.cursor.to_arrow_table()
            finally:
                for key, stream in streams.items():
                    del stream.table  # an open transaction keeps the dropped view, and so its rows
                    with suppress(duckdb.Error):
                        self.cursor.unregister(key)

    run = table

    def rows(self, name: str, /, **values: Any) -> list[dict[str, Any]]:
        return self.table(name, **values).to_pylist()

    def row(self, name: str, /, **values: Any) -> dict[str, Any]:
        return self.rows(name, **values)[0]

    def select(self, sql: str, parameters: Any = None) -> pa.Table:
        """Run the user's own SQL, if it is one statement that only reads."""
        with self._translating():
            self.require_select(sql)
            if not self._in_transaction:
                self.cursor.execute("begin transaction read only")
            try:
                with self._watched():
                    if self._limits:
                        return self._limits.fetch(self.cursor, sql, parameters)
                    return self.cursor.execute(sql, parameters).to_arrow_table()
            finally:
                if not self._in_transaction:
                    with suppress(duckdb.Error):
                        self.cursor.rollback()

    def require_select(self, sql: str, parameters: bool = True) -> readonly.Names:
        """Refuse SQL that does more than read. Give the names that it uses as columns."""
        with self._translating():
            if not parameters and any(
                s.named_parameters for s in self.cursor.extract_statements(sql)
            ):
                raise QueryError(
                    "It cannot take parameters. Write the value in place of ? or $name."
                )
            return readonly.require(self.cursor, sql, confined=self._limits is not None)

    def _watched(self) -> AbstractContextManager[None]:
        if self.database.is_inherited:
            raise StorageError("A forked process cannot go on with its parent's call. Start anew.")
        return self._limits.watching(self.cursor) if self._limits else nullcontext()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException as error:
            if self._limits:
                self._limits.check()
            raise KeyboardInterrupt from error
        except duckdb.OutOfMemoryException as error:
            if self._limits:
                raise self._limits.out_of_memory() from error
            cause = str(error).splitlines()[0]
            raise CollodbError(f"{cause} Raise --memory-limit, or ask for less.") from error
        except _STORAGE as error:
            raise StorageError(f"{self.path}: {error}") from error
        except duckdb.Error as error:
            raise QueryError(re.sub(r"^\w+ Error: ", "", str(error))) from error
        except RuntimeError as error:
            if isinstance(error.__cause__, KeyboardInterrupt) or "interrupted" in str(error):
                raise KeyboardInterrupt from error
            raise


class _Stream:
    """A table behind Arrow's C interface, which DuckDB scans without calling back to Python."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__()
