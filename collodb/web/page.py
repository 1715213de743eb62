"""What a template has to work with: its address, and the operations that it may ask for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from collodb.errors import CollodbError
from collodb.export.rows import records
from collodb.index.operations import Parameter
from collodb.web import arguments, filters
from collodb.web.fields import LISTED
from collodb.web.service import Visit


@dataclass(frozen=True)
class Panel:
    """One operation's answer, or its error."""

    name: str
    values: Mapping[str, Any]
    command: str = ""
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    error: str | None = None
    hits: int | None = None
    lemma: str | None = None

    def download(self, format: str, **changes: Any) -> str:
        return address(f"/api/{self.name}", {**self.values, **changes, "format": format})


def address(path: str, values: Mapping[str, Any]) -> str:
    query = urlencode({k: v for k, v in values.items() if v not in (None, "")}, True, safe=":,")
    return f"{path}?{query}" if query else path


class Page:
    def __init__(self, visit: Visit, form: Mapping[str, str], flush: Callable[[], None]) -> None:
        self._visit, self._flush = visit, flush
        request, service = visit.request, visit.service
        self.path = request.scope["path"]
        self.form = form
        self.pairs = [(key, text) for key, text in request.query_params.multi_items() if text]
        self.db, self.has_index = service.index.path, service.index.path.exists()
        self.limits, self.allows_writes = service.limits, service.access.allows_writes
        self.may_write = self.allows_writes and service.access.has_token(request)
        self._filters = filters.parse(self.pairs)

    def get(self, key: str, default: Any = None) -> Any:
        return next((text for name, text in reversed(self.pairs) if name == key), default)

    def all(self, key: str) -> list[str]:
        return [text for name, text in self.pairs if name == key]

    def number(self, key: str, default: int) -> int:
        text = self.get(key, "")
        return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else default

    def given(self, *names: str) -> dict[str, str]:
        return {name: self.get(name) for name in names if self.get(name)}

    def filters(self, side: str = "") -> list[filters.Filter]:
        return [found for found in self._filters if found.side == side]

    def where(self, side: str = "") -> str | None:
        return filters.all_of(*(found.sql for found in self.filters(side)))

    @cached_property
    def kept(self) -> dict[str, tuple[str, ...]]:
        """What every link carries along."""
        return {found.key: found.values for found in self.filters()}

    def link(self, path: str, more: Mapping[str, Any] | None = None, /, **values: Any) -> str:
        return address(path, {**values, **self.kept, **(more or {})})

    def again(self, more: Mapping[str, Any] | None = None, /, **changes: Any) -> str:
        """This page's address, with some values changed."""
        now = {key: self.all(key) for key, _ in self.pairs}
        return address(self.path, {**now, **(more or {}), **changes})

    @cached_property
    def fields(self) -> Panel:
        """Those of the whole corpus."""
        return self.ask("fields", where=None, limit=LISTED)

    def option(self, operation: str, name: str) -> Parameter:
        return self._visit.service.operations[operation].parameters[name]

    def ask(self, name: str, /, **values: Any) -> Panel:
        """Run an operation, under the page's filters unless `where` is given."""
        self._flush()
        operation = self._visit.service.operations[name]
        if "where" in operation.parameters:
            values.setdefault("where", self.where())
        values = {key: value for key, value in values.items() if value is not None}
        try:
            values = arguments.arguments(operation, values)
            answer = self._visit.run(operation, values)
            rows = [row for batch in records(answer.result) for row in batch]
        except CollodbError as error:
            return Panel(name, values, error=str(error))
        command = arguments.command(operation, self.db.name, values)
        columns = list(rows[0]) if rows else []
        return Panel(name, values, command, columns, rows, answer.notices, **answer.about)
