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
    """Keeps the file attached, read-only, until it is closed."""

    def __init__(self, path: Path, wait: float) -> None:
        with ExitStack() as stack:
            self.session = session = stack.enter_context(Session(path, wait))
            with session.reading():
                stack.enter_context(session.database.resident())
                stack.enter_context(scope.current_views(session))
            super().__init__(session.cursor)
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        if not self.closed:
            self._cleanup.close()
            super().close()


def create_engine(path: str | os.PathLike[str], wait: float = 60) -> sqlalchemy.Engine:
    """A read-only engine with the p-value UDFs on every connection.

    It pools nothing, so it holds the file only while a connection is open.
    """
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
        # Wait while another thread has the file detached, or is in the middle of a commit.
        with connection.session.database.mutex:
            context.dialect.do_execute(cursor, statement, parameters, context)
            # A half-read result would pin the file too. Any other statement makes the dialect
            # fetch the rest.
            connection.execute("select 1").fetchall()
        return True

    return engine
