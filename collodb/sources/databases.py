"""Rows from any database that SQLAlchemy can reach."""

import datetime
import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus
from uuid import UUID

import sqlalchemy as sa
from xxhash import xxh3_64_hexdigest

from collodb.errors import SourceError, UsageError
from collodb.sources.batch import Batch, Bookmark, ReadOptions
from collodb.sources.headers import column_names
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Reading, Row, read_rows
from collodb.sources.values import as_id, plain

_FETCH = 500
"""Rows that the driver holds at a time."""
_ADDRESS = ("host", "port", "dbname", "service", "unix_socket")
"""The parameters of a URL that tell databases apart. Any other may be a secret."""
_SECRET = re.compile(r"pass|pwd|secret|token|key|cred|auth|odbc_connect|dsn|conninfo", re.I)
_INNER_SECRET = re.compile(r"(?:pwd|password)\s*=\s*(\{[^}]*\}|'[^']*'|[^;\s]+)", re.I)
_CURSOR_TYPES: dict[type, Callable[[str], Any]] = {
    datetime.datetime: datetime.datetime.fromisoformat,
    datetime.date: datetime.date.fromisoformat,
    bytes: bytes.fromhex,
    **{kind: kind for kind in (int, float, Decimal, UUID, str)},
}


class Query:
    """A query on a database. With `cursor`, a column that grows whenever a row changes."""

    def __init__(self, url: str, sql: str, cursor: str | None = None) -> None:
        self._url = _parse(url)
        sql = sql.strip().rstrip(";")
        # No colon marks a parameter, and a closing comment must not swallow what follows it.
        self._text = sa.text(sql.replace(":", r"\:") + "\n")
        self._cursor = cursor
        address = {key: value for key, value in self._url.query.items() if key in _ADDRESS}
        place = (self._url.host, self._url.port, self._url.database)
        name = sa.URL.create(self._url.get_backend_name(), None, None, *place, address)
        self.source = f"{name}#{xxh3_64_hexdigest(' '.join(sql.split()).encode())[:8]}"

    def read(self, options: ReadOptions, state: str | None = None) -> Iterator[Batch]:
        """Stream the rows; with the `state` of a bookmark, those at or after its cursor value."""
        reading = Reading(self.source, options, unit="row")
        since = self._since(state)
        seen: deque[tuple[int, Any]] = deque()
        try:
            for batch in read_rows(self._rows(options, since, seen), reading, since is None):
                # Rows are fetched ahead of their batch, and a bookmark must not pass them.
                while seen and batch.lines and seen[0][0] <= batch.lines[-1]:
                    since = seen.popleft()[1]
                batch.bookmark = None if since is None else self._bookmark(since)
                yield batch
        except Unreadable as fault:
            raise SourceError(f"{self.source}: {fault}") from None

    def ids(self, id_field: str) -> Iterator[list[str]]:
        """The ids of all the rows, without their text."""
        statement = sa.select(self._subquery(id_field).c[id_field])
        with self._running(statement) as result:
            for rows in result.partitions():
                yield [doc_id for (value,) in rows if (doc_id := as_id(plain(value)))]

    def _rows(
        self, options: ReadOptions, since: Any, seen: deque[tuple[int, Any]]
    ) -> Iterator[Row]:
        with self._running(self._statement(since)) as result:
            names = column_names(list(result.keys()), 0, options)
            place = self._cursor and [*map(str.lower, names)].index(self._cursor.lower())
            for number, values in enumerate(result, 1):
                if isinstance(place, int) and values[place] is not None:
                    seen.append((number, values[place]))
                yield number, plain(dict(zip(names, values, strict=True)))

    @contextmanager
    def _running(self, statement: Any) -> Iterator[sa.CursorResult[Any]]:
        try:
            engine = sa.create_engine(self._url, poolclass=sa.NullPool, hide_parameters=True)
            with engine.connect() as connection:
                if engine.name == "sqlite":  # Its driver would commit a DROP at once.
                    connection.exec_driver_sql("pragma query_only = on")
                yield connection.execution_options(yield_per=_FETCH).execute(statement)
        except (ImportError, sa.exc.NoSuchModuleError) as error:
            raise SourceError(
                f"Cannot load the driver for {self.source} ({self._without_secrets(error)}). "
                'Install it; for PostgreSQL that is the "postgres" extra. '
                "The URL can name another, as in mysql+pymysql://."
            ) from None
        except (sa.exc.SQLAlchemyError, TypeError, ValueError) as error:
            # The cause is left out of the traceback, as a driver may quote the password in it.
            cause = self._without_secrets(getattr(error, "orig", None) or error)
            raise SourceError(
                f"Cannot read {self.source}: {cause}. Check the URL and the query."
            ) from None

    def _subquery(self, column: str) -> Any:
        return self._text.columns(sa.column(column)).subquery("documents")

    def _statement(self, since: Any) -> Any:
        if self._cursor is None:
            return self._text
        rows = self._subquery(self._cursor)
        cursor = rows.c[self._cursor]
        statement = sa.select(sa.text("*")).select_from(rows).order_by(cursor)
        if since is None:
            return statement
        return statement.where((cursor >= since) | cursor.is_(None))

    def _bookmark(self, value: Any) -> Bookmark:
        kind = next((kind for kind in _CURSOR_TYPES if isinstance(value, kind)), None)
        if kind is None or isinstance(value, bool):
            raise UsageError(
                f'The cursor "{self._cursor}" holds values of type {type(value).__name__}. '
                "Give --cursor a column of times or numbers."
            )
        written = value.hex() if kind is bytes else str(value)
        return Bookmark(self.source, json.dumps([self._cursor, kind.__name__, written]))

    def _since(self, state: str | None) -> Any:
        if state is None:
            return None
        cursor, name, written = json.loads(state)
        parsers = {kind.__name__: parse for kind, parse in _CURSOR_TYPES.items()}
        return parsers[name](written) if cursor == self._cursor else None

    def _without_secrets(self, error: object) -> str:
        secrets = [self._url.password or ""]
        for key, values in self._url.normalized_query.items():
            secrets += values if _SECRET.search(key) else ()
            secrets += (found.strip("{}'") for v in values for found in _INNER_SECRET.findall(v))
        message = str(error)
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                message = message.replace(spelling, "***")
        return message.strip().partition("\n")[0].rstrip(".")


def _parse(given: str) -> sa.URL:
    """No message here quotes the URL, as the password cannot be found in a malformed one."""
    try:
        url = sa.make_url(re.sub(r"^postgres://", "postgresql://", given))
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError(
            "--from is not a database URL. Write it as postgresql://user:password@host/database "
            "or sqlite:///file.db."
        ) from None
    if url.password is not None and given.count("@") > 1 + (url.username or "").count("@"):
        raise UsageError("The database URL holds a stray @. Inside a password, write it as %40.")
    is_file = url.get_backend_name() in ("sqlite", "duckdb") and "uri" not in url.query
    if not is_file or not url.database or url.database.startswith(":memory:"):
        return url
    if not Path(url.database).is_file():  # Connecting would make an empty one.
        raise SourceError(f"There is no database file {url.database}. Check the path.")
    return url.set(database=str(Path(url.database).resolve()))
