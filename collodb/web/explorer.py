"""The explorer's addresses. A page is its template, sent piece by piece as its answers come."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from collodb.errors import CollodbError
from collodb.export.rows import as_json
from collodb.storage import statements
from collodb.text.spelling import readable
from collodb.web import charts, fields, filters, marks, queries, uploads, wording
from collodb.web.page import Page, address
from collodb.web.service import FAULT, Visit

PAGES = (
    "phrase", "lines", "document", "rankings", "glossary", "compare", "search", "sql",
    "keyphrases", "documents", "filters",
)  # fmt: skip

templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "figure": wording.figure,
    "label": wording.label,
    "meaning": wording.meaning,
    "unflagged": wording.unflagged,
    "counted": wording.counted,
    "readable": readable,
    "column": filters.column,
    "literal": statements.literal,
}
templates.globals |= {
    "address": address,
    "all_of": filters.all_of,
    "statement": statements.text,
    "charts": charts,
    "field_kinds": fields,
    "marks": marks,
    "queries": queries,
    "wording": wording,
}

Emit = Callable[[bytes], None]


class _Streamed(Response):
    """What some work emits from its thread, sent as it comes."""

    def __init__(self, visit: Visit, work: Callable[[Emit], None], media_type: str) -> None:
        self.visit, self.work, self.media_type = visit, work, media_type
        self.status_code = 200
        self.init_headers()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop, pieces = asyncio.get_running_loop(), asyncio.Queue[bytes | None]()

        def emit(piece: bytes | None) -> None:
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

        working = asyncio.create_task(self.visit.attend(partial(self.work, emit)))
        working.add_done_callback(lambda _: emit(None))
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        while (piece := await pieces.get()) is not None:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await working
        await send({"type": "http.response.body"})


def _page(name: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        visit = Visit(request)
        async with request.form(max_files=0, max_part_size=1 << 24) as form:
            texts = {key: text for key, text in form.items() if isinstance(text, str)}
        return _Streamed(visit, partial(_render, visit, name, texts), "text/html")

    return endpoint


def _render(visit: Visit, name: str, form: Mapping[str, str], emit: Emit) -> None:
    pieces: list[str] = []

    def flush() -> None:
        emit("".join(pieces).encode(errors="replace"))
        pieces.clear()

    page = Page(visit, form, flush)
    template = templates.get_template(f"{name if page.has_index else 'documents'}.html")
    try:
        for piece in template.generate(page=page):
            pieces.append(piece)
    except Exception:
        logging.getLogger("collodb").exception(f"The page {name} failed.")
        pieces.append(f'<p class="error" role="alert">{FAULT}</p></main><footer></footer>')
    flush()


def failure(status: int, message: str) -> Response:
    page = templates.get_template("failure.html").render(status=status, message=message)
    return HTMLResponse(page, status)


class _Upload:
    """Ingests a form's files, and answers with a line of JSON for each step."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, values = Request(scope, receive), dict[str, Any]()
        visit = Visit(request)
        visit.service.access.require_writer(request)
        async with uploads.received(request, values) as folder:

            def work(emit: Emit) -> None:
                def tell(**step: object) -> None:
                    emit(as_json(step) + b"\n")

                try:
                    answer = uploads.ingest(
                        visit, folder, values, lambda done, total: tell(done=done, total=total)
                    )
                except CollodbError as error:
                    tell(error=wording.unflagged(str(error)))
                else:
                    notes = map(wording.unflagged, [*answer.notices, *answer.result.bad])
                    tell(summary=str(answer.result), notes=list(notes))

            await _Streamed(visit, work, "application/x-ndjson")(scope, receive, send)


ROUTES = [
    Route("/", _page("overview")),
    Route("/upload", _Upload(), methods=["POST"]),
    *(Route(f"/{name}", _page(name), methods=["GET", "POST"]) for name in PAGES),
]
