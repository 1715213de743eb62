"""`/api/VERB`: an operation's arguments in, and its rows or its summary out."""

from dataclasses import asdict, is_dataclass
from typing import Any

import orjson
import pyarrow as pa
from starlette.requests import Request
from starlette.responses import Response

from collodb.errors import UsageError
from collodb.export import rows
from collodb.web import arguments, uploads
from collodb.web.access import RefusalError
from collodb.web.calls import Answer
from collodb.web.service import Visit

MEDIA = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "arrow": "application/vnd.apache.arrow.stream",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
DOCUMENTS = {"GET": "documents", "HEAD": "documents", "POST": "add", "DELETE": "remove"}
"""The operation that each method of /api/documents stands for."""


def json_response(content: object, status: int = 200) -> Response:
    return Response(rows.as_json(content), status, media_type=MEDIA["json"])


async def verb(request: Request) -> Response:
    name, known = request.path_params["verb"], Visit(request).service.operations
    if name not in known:
        raise RefusalError(404, f"There is no /api/{name}. There are: {', '.join(sorted(known))}.")
    return await _answer(request, name)


async def documents(request: Request) -> Response:
    return await _answer(request, DOCUMENTS[request.method])


async def _answer(request: Request, name: str) -> Response:
    visit = Visit(request)
    operation = visit.service.operations[name]
    if operation.writes:
        visit.service.access.require_writer(request)
    values = arguments.from_query(request.query_params.multi_items())
    if name == "add" and uploads.is_upload(request, values):
        async with uploads.received(request, values) as folder:
            values.pop("format", None)
            return await visit.attend(lambda: _json(uploads.ingest(visit, folder, values)))
    body = await request.body()

    def work() -> Response:
        given = values | _body(body, name)
        format = _format(given.pop("format", None), request.headers.get("accept", ""))
        answer = visit.run(operation, arguments.arguments(operation, given))
        if format == "json" or not isinstance(answer.result, pa.Table):
            return _json(answer)
        headers = {
            "content-disposition": f'attachment; filename="{name}.{format}"',
            "collodb-commit": str(answer.commit),
        }
        if answer.notices:
            headers["collodb-notices"] = ascii(" ".join(answer.notices)[:1000])[1:-1].strip()
        content = b"".join(rows.FORMATS[format](answer.result))
        return Response(content, headers=headers, media_type=MEDIA[format])

    return await visit.attend(work)


def _body(body: bytes, name: str) -> dict[str, Any]:
    try:
        found = orjson.loads(body) if body else {}
    except orjson.JSONDecodeError as error:
        raise UsageError(f"The body is not JSON: {error}.") from error
    if name == "add" and not (isinstance(found, dict) and "documents" in found):
        return {"documents": found} if body else {}
    if not isinstance(found, dict):
        raise UsageError('The body must be a JSON object of arguments, such as {"limit": 5}.')
    return found


def _format(asked: object, accept: str) -> str:
    if asked is None:
        return next((name for name, media in MEDIA.items() if media in accept), "json")
    if not isinstance(asked, str) or asked not in MEDIA:
        raise UsageError(f"format must be one of {', '.join(MEDIA)}.")
    return asked


def _json(answer: Answer) -> Response:
    result: Any = answer.result
    content: dict[str, Any]
    if isinstance(result, pa.Table):
        content = {"rows": orjson.Fragment(b"".join(rows.FORMATS["json"](result)).rstrip())}
    elif is_dataclass(result) and not isinstance(result, type):
        content = asdict(result)
    else:
        listed = result if isinstance(result, list) else [result]
        content = {"rows": [row if isinstance(row, dict) else {"text": row} for row in listed]}
    content = {"commit": None} | content | {"commit": answer.commit} | answer.about
    if answer.notices:
        content["notices"] = answer.notices
    return json_response(content)


async def health(request: Request) -> Response:
    service = Visit(request).service
    is_ready = service.index.path.exists() or service.access.allows_writes
    return json_response({"status": "ok" if is_ready else "no index"}, 200 if is_ready else 503)
