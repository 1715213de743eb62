"""A SQLAlchemy engine on an index."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import sqlalchemy
from duckdb_sqlalchemy import ConnectionWrapper

from collodb.query import scope
from collodb.storage.session import Session


class _Connection(ConnectionWrapper):
    """Holds the file from each use until the statement is done, or until it is closed."""

    def __init__(self, path: Path, wait: float) -> None:
        self._session = Session(path, wait)
        self._session.database.is_spent = True  # the user's SQL may change its settings
        self._hold: ExitStack | None = None
        super().__init__(self._session.cursor)
        try:
            self.take()
        except BaseException:
            self._session.close()
            raise
        self.let_go()

    def take(self) -> None:
        if self._hold is None:
            with ExitStack() as stack:
                stack.enter_context(scope.scoped(self._session))
                self._hold = stack.pop_all()

    def let_go(self) -> None:
        hold, self._hold = self._hold, None
        if hold:
            hold.close()

    def cursor(self) -> Any:
        self.take()
        return super().cursor()

    def __getattr__(self, name: str) -> Any:
        self.take()
        return super().__getattr__(name)

    def close(self) -> None:
        if not self.closed:
            self.let_go()
            super().close()
            self._session.close()


def create_engine(path: str | os.PathLike[str], wait: float = 60) -> sqlalchemy.Engine:
    """A read-only engine with the p-value UDFs. It holds the file only during a statement."""
    resolved = Path(path).expanduser().resolve()
    engine = sqlalchemy.create_engine(
        sqlalchemy.URL.create("duckdb", database=str(resolved)),
        creator=lambda: _Connection(resolved, wait),
        poolclass=sqlalchemy.NullPool,
        # An open transaction would pin the file, and block an `Index` in the same process.
        isolation_level="AUTOCOMMIT",
    )

    @sqlalchemy.event.listens_for(engine, "do_execute")
    def execute(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
        connection = context.root_connection.connection.dbapi_connection
        try:
            context.dialect.do_execute(cursor, statement, parameters, context)
            # A half-read result would pin the file too. Any other statement makes the dialect
            # fetch the rest.
            connection.execute("select 1").fetchall()
        finally:
            connection.let_go()
        return True

    @sqlalchemy.event.listens_for(engine, "engine_connect")
    def connected(connection: Any) -> None:
        connection.connection.dbapi_connection.let_go()

    return engine
