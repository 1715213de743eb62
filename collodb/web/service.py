"""Running operations for a request: in a thread, confined, and only while someone is waiting."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

import anyio
import pyarrow as pa
from starlette.requests import Request

from collodb import errors
from collodb.index import Index
from collodb.index.operations import Operation, operations
from collodb.storage.confinement import Confinement
from collodb.web import arguments
from collodb.web.access import Access, RefusalError

T = TypeVar("T")

AT_ONCE = 16
"""Requests that are worked on together. More of them wait their turn."""

FAULT = "Something went wrong in the server. Its log has the details."

_STATUSES = {
    errors.UsageError: 400,
    errors.LimitError: 422,
    errors.QueryError: 400,
    errors.SourceError: 422,
    errors.ConflictError: 409,
    errors.LockError: 503,
    errors.StorageError: 500,
}
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    rows: int = 100_000
    memory_mb: int = 1000
    upload_mb: int = 200


@dataclass(frozen=True)
class Answer:
    operation: Operation
    values: dict[str, Any]
    result: Any
    commit: int | None
    notices: list[str]

    @property
    def hits(self) -> int | None:
        """How many rows there were before the limit, if the operation counts them."""
        metadata = self.result.schema.metadata if isinstance(self.result, pa.Table) else None
        return int(metadata[b"hits"]) if metadata and b"hits" in metadata else None


class Notices(logging.Handler):
    """Gives each notice to the request whose work raised it."""

    def emit(self, record: logging.LogRecord) -> None:
        if (notices := _notices.get()) is not None:
            notices.append(record.getMessage())


def status(error: errors.CollodbError) -> int:
    if isinstance(error, RefusalError):
        return error.status
    return next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)


@dataclass
class Service:
    index: Index
    access: Access
    limits: Limits
    operations: dict[str, Operation] = field(default_factory=lambda: operations("http"))
    turns: anyio.CapacityLimiter = field(default_factory=lambda: anyio.CapacityLimiter(AT_ONCE))


class Visit:
    """The work of one request."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.app.state.service
        self._guard: Confinement | None = None
        self._is_abandoned = False

    def ask(self, name: str, given: Mapping[str, Any]) -> Answer:
        """Run an operation on a request's values."""
        operation = self.service.operations[name]
        if operation.writes:
            self.service.access.require_writer(self.request)
        return self.run(operation, arguments.arguments(operation, given))

    def run(self, operation: Operation, values: dict[str, Any], **trusted: Any) -> Answer:
        """`trusted` are arguments of the server's own making."""
        index, limits = self.service.index, self.service.limits
        writes = arguments.writes(operation, values)
        if writes:
            self.service.access.require_writer(self.request)
            if self.request.method in ("GET", "HEAD"):
                raise RefusalError(405, "This changes the index, so send it by POST.")
        if not index.path.exists() and operation.name not in ("add", "ingest"):
            raise RefusalError(404, "There is no index yet. Add some documents first.")
        if values.get("limit") == 0 or values.get("limit", 0) > limits.rows:
            trusted["limit"] = limits.rows + 1  # enough to show that there are too many
        # Adding takes as long as its upload is large, but a condition could go on for ever.
        seconds = None if writes and "where" not in values else limits.seconds or None
        guard = self._guard = Confinement(seconds, limits.rows, limits.memory_mb * 10**6)
        if self._is_abandoned:
            raise errors.LimitError("The request was abandoned.")
        notices: list[str] = []
        _notices.set(notices)
        try:
            with guard:
                result = operation.call(index, values | trusted)
                if isinstance(result, Iterator):
                    result = list(result)
        finally:
            _notices.set(None)
        if isinstance(result, pa.Table) and len(result) > limits.rows:
            raise errors.LimitError(
                f"The answer has more than {limits.rows:,} rows, this server's limit. "
                "Ask for fewer, or use the command line."
            )
        commit = getattr(result, "commit", None) or guard.commit
        return Answer(operation, values, result, commit, notices)

    async def attend(self, work: Callable[[], T]) -> T:
        """Do some work in a thread, and stop it if the client goes. Read any body first."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._watch)
            try:
                return await anyio.to_thread.run_sync(work, limiter=self.service.turns)
            except Exception as error:
                failure = error  # raised below, where the group will not wrap it
            finally:
                tasks.cancel_scope.cancel()
        raise failure

    async def _watch(self) -> None:
        try:
            while (await self.request.receive())["type"] != "http.disconnect":
                pass
        finally:  # also when the server is stopping
            self._is_abandoned = True
            if self._guard:
                self._guard.cancel()
