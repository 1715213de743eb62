"""The one place that runs SQL and translates its errors."""

import re
import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from collodb.errors import CollodbError, QueryError, StorageError
from collodb.storage import schema, statements
from collodb.storage.database import CATALOG, Database

# DuckDB 2 recommends `sql` over `execute` for Arrow, but that plans each statement twice.
warnings.filterwarnings("ignore", "Arrow output on a DB-API result", module=__name__)

_STORAGE = (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)


class Session:
    """A cursor for one job. It takes the file's lock only inside `reading` and `writing`."""

    def __init__(self, path: Path, wait: float) -> None:
        self.path, self.wait = path, wait
        self.database = Database.share(path)
        self.cursor = self.database.owner.cursor()
        self.catalog = CATALOG
        """The database that names resolve in: the index, or a subcorpus of it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.cursor.close()
        self.database.release(self.wait)

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self.holding(write=False):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction."""
        with self.holding(write=self.catalog == CATALOG):
            self.cursor.begin()
            try:
                if self.catalog == CATALOG and not schema.is_current(self.cursor):
                    schema.install(self.cursor)
                yield
                self.cursor.commit()
            except BaseException:
                with suppress(duckdb.Error):
                    self.cursor.rollback()
                raise

    @contextmanager
    def holding(self, write: bool) -> Iterator[None]:
        with self._translating(), self.database.hold(write, self.wait, self._vet):
            self.use(self.catalog)
            yield

    @contextmanager
    def attached(self, path: Path | None = None) -> Iterator[str]:
        """A new database for the length of the block; in memory if there is no path."""
        name, before = f"other_{uuid.uuid4().hex}", self.catalog
        where = statements.literal(str(path or ":memory:"))
        self.run("storage/attach_new", {"path": where, "catalog": name})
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
        """Change DuckDB's settings for the length of the block."""
        for name, value in settings.items():
            self.run("storage/limit", {"setting": name}, value=value)
        try:
            yield
        finally:
            with suppress(CollodbError):  # a database that has failed takes no more statements
                for name in settings:
                    self.run("storage/unlimit", {"setting": name})

    def use(self, catalog: str) -> None:
        self.cursor.execute(f"use {catalog}")
        self.catalog = catalog

    def _vet(self) -> None:
        self.cursor.execute(f"use {CATALOG}")
        if schema.needs_upgrade(self.cursor, self.path):
            self.database.make_writable(self.wait)
            schema.upgrade(self.cursor)

    def table(
        self, name: str, parts: Mapping[str, str] | None = None, /, **values: Any
    ) -> pa.Table:
        """Run the statements of sql/NAME.sql, as `execute` does."""
        return self.execute(statements.text(name, **parts or {}), **values)

    def execute(self, script: str, /, **values: Any) -> pa.Table:
        """Run some statements, and give the rows of the last.

        An Arrow table among the values is a relation of that name; any other binds to `$name`.
        """
        streams = {
            key: _Stream(value) for key, value in values.items() if isinstance(value, pa.Table)
        }
        with self._translating():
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

    def rows(
        self, name: str, parts: Mapping[str, str] | None = None, /, **values: Any
    ) -> list[dict[str, Any]]:
        return self.table(name, parts, **values).to_pylist()

    def row(
        self, name: str, parts: Mapping[str, str] | None = None, /, **values: Any
    ) -> dict[str, Any]:
        return self.rows(name, parts, **values)[0]

    def select(self, sql: str, parameters: Any = None) -> pa.Table:
        """Run the user's own SQL, if it is one statement that only reads."""
        with self._translating():
            self.require_select(sql)
            return self.cursor.execute(sql, parameters).to_arrow_table()

    def require_select(self, sql: str) -> None:
        found = [statement.type for statement in self.cursor.extract_statements(sql)]
        if found != [duckdb.StatementType.SELECT]:
            raise QueryError(
                "Only one statement that reads can run here: SELECT, FROM, DESCRIBE or SUMMARIZE. "
                "To save its rows, use --output."
            )

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException as error:
            raise KeyboardInterrupt from error
        except duckdb.OutOfMemoryException as error:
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
