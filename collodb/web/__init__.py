"""`collodb serve`: the HTTP API and the explorer."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from collodb.errors import require
from collodb.index import Index
from collodb.index.operations import Option, operation

_log = logging.getLogger("collodb")


@dataclass(frozen=True)
class Listening:
    index: str
    address: str
    """With the token, if one is needed and COLLODB_TOKEN gave none."""

    def __str__(self) -> str:
        return f"Serving {self.index} at {self.address}"


@operation("explore", "news.duckdb --port 8000", only="cli")
def serve(
    index: Index,
    *,
    host: Annotated[str, Option("The address to listen on.", "ADDRESS")] = "127.0.0.1",
    port: Annotated[int, Option("The port; 0 for any free one.", least=0, most=65535)] = 8000,
    allow_writes: Annotated[bool, Option("Let users add and remove documents.")] = False,
    allow_host: Annotated[
        Sequence[str] | None, Option("Another name that the server goes by; repeatable.", "NAME")
    ] = None,
    time_limit: Annotated[float, Option("How long a query may take.", "SECONDS", least=0)] = 10,
    row_limit: Annotated[int, Option("The most rows in an answer.", least=1)] = 100_000,
    memory_limit: Annotated[
        int, Option("The memory that a query may use.", "MiB", least=64)
    ] = 1000,
    upload_limit: Annotated[int, Option("The most data in one upload.", "MB", least=1)] = 200,
    ready: Callable[[Listening], object] = _log.warning,
) -> None:
    """Serve an explorer for the browser, and an HTTP API.

    `ready` is told the address once the server listens.
    """
    for module in ("starlette", "uvicorn", "jinja2", "python_multipart", "psutil"):
        require(module, "serve")
    from collodb.web import server
    from collodb.web.access import Access
    from collodb.web.calls import Limits

    limits = Limits(time_limit, row_limit, memory_limit, upload_limit)
    access = Access.of(host, allow_writes, allow_host or ())
    server.run(index, host, port, access, limits, lambda at: ready(Listening(index.path.name, at)))
