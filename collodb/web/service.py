"""Running operations for a request, and only while someone is waiting."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import anyio
from starlette.requests import Request

from collodb.index import Index
from collodb.index.operations import Operation, operations
from collodb.storage.confinement import Confinement
from collodb.web import arguments
from collodb.web.access import Access, RefusalError
from collodb.web.calls import Answer, Limits, call
from collodb.web.readers import Readers

T = TypeVar("T")

AT_ONCE = 16
"""Requests that are worked on together. More of them wait their turn."""

FAULT = "Something went wrong in the server. Its log has the details."


class Service:
    def __init__(self, index: Index, access: Access, limits: Limits) -> None:
        self.index, self.access, self.limits = index, access, limits
        self.operations = operations("http")
        self.readers = Readers(index, limits)
        self.turns = anyio.CapacityLimiter(AT_ONCE)


class Visit:
    """The work of one request."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.app.state.service
        self._guard: Confinement | None = None
        self._abandoned = threading.Event()

    def run(self, operation: Operation, values: Mapping[str, Any]) -> Answer:
        service, writes = self.service, arguments.writes(operation, values)
        if writes:
            service.access.require_writer(self.request)
            if self.request.method in ("GET", "HEAD"):
                raise RefusalError(405, "This changes the index, so send it by POST.")
            # Adding takes as long as its upload is large, but a condition could go on for ever.
            self._guard = service.limits.guard(is_timed="where" in values)
        if not service.index.path.exists() and operation.name not in ("add", "ingest"):
            raise RefusalError(404, "There is no index yet. Add some documents first.")
        if self._abandoned.is_set():
            raise RefusalError(400, "The request was abandoned.")
        if writes and self._guard:
            return call(service.index, operation, values, self._guard)
        return service.readers.ask(operation.name, values, self._abandoned)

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
            self._abandoned.set()
            if self._guard:
                self._guard.cancel()
