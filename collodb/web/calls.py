"""One operation, run under a server's limits."""

import logging
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from collodb.errors import LimitError
from collodb.index import Index
from collodb.index.operations import Operation
from collodb.storage.confinement import Confinement

_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@dataclass(frozen=True)
class Limits:
    seconds: float
    rows: int
    memory_mb: int
    upload_mb: int

    def guard(self, is_timed: bool = True) -> Confinement:
        return Confinement(self.seconds * is_timed or None, self.rows, self.memory_mb << 20)


@dataclass(frozen=True)
class Answer:
    result: Any
    commit: int | None
    notices: list[str]

    @property
    def about(self) -> dict[str, Any]:
        """What the rows' schema says of them, such as the `hits` before the limit."""
        metadata = self.result.schema.metadata if isinstance(self.result, pa.Table) else None
        texts = {key.decode(): text.decode() for key, text in (metadata or {}).items()}
        return {key: int(text) if key == "hits" else text for key, text in texts.items()}


class _Notices(logging.Handler):
    """Gives each notice to the call that raised it."""

    def emit(self, record: logging.LogRecord) -> None:
        if (notices := _notices.get()) is not None:
            notices.append(record.getMessage())


_handler = _Notices()


def call(
    index: Index, operation: Operation, values: Mapping[str, Any], guard: Confinement
) -> Answer:
    most, limit = guard.rows or 0, values.get("limit")
    if limit is not None and (limit == 0 or limit > most):
        values = {**values, "limit": most + 1}  # enough to show that there are too many
    logging.getLogger("collodb").addHandler(_handler)
    notices: list[str] = []
    _notices.set(notices)
    try:
        with guard:
            result = operation.call(index, values)
            if isinstance(result, Iterator):
                result = list(result)
    finally:
        _notices.set(None)
    if isinstance(result, pa.Table) and len(result) > most:
        raise LimitError(
            f"The answer has more than {most:,} rows, this server's limit. "
            "Ask for fewer, or use the command line."
        )
    return Answer(result, getattr(result, "commit", None) or guard.commit, notices)
