"""Files that arrive in a request, kept in a folder of their own while they are ingested."""

import re
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import anyio
from starlette.datastructures import UploadFile
from starlette.requests import Request

from collodb.errors import CollodbError, UsageError
from collodb.index.operations import operations
from collodb.web import arguments
from collodb.web.calls import Answer
from collodb.web.service import Visit

MOST_FILES = 10_000
SUFFIXES = {"application/x-ndjson": "jsonl", "application/jsonl": "jsonl"}
SUFFIXES |= {"text/csv": "csv", "application/zip": "zip"}


def _media(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def is_upload(request: Request, values: dict[str, Any]) -> bool:
    return "name" in values or _media(request) in ("multipart/form-data", *SUFFIXES)


@asynccontextmanager
async def received(request: Request, values: dict[str, Any]) -> AsyncIterator[Path]:
    """A folder with the files of a form, or with the body as one file. Adds a form's fields."""
    with TemporaryDirectory(prefix="collodb-upload-") as temporary:
        folder = Path(temporary).resolve()
        if _media(request) == "multipart/form-data":
            async with request.form(max_files=MOST_FILES) as form:
                parts = form.multi_items()
                fields = [(name, part) for name, part in parts if isinstance(part, str) and part]
                values |= arguments.from_query(fields)
                for _, part in parts:
                    if isinstance(part, UploadFile) and part.filename:
                        with _created(folder, part.filename) as file:
                            await anyio.to_thread.run_sync(shutil.copyfileobj, part.file, file)
        else:
            # Rows without ids are named for their file, so two bodies must not share a name.
            unnamed = f"{folder.name.removeprefix('collodb-')}.{SUFFIXES.get(_media(request))}"
            with _created(folder, str(values.pop("name", unnamed))) as file:
                async for block in request.stream():
                    file.write(block)
        if not any(folder.iterdir()):
            raise UsageError("The upload holds no file. Choose one or more.")
        yield folder


def _created(folder: Path, name: str) -> BinaryIO:
    parts = [part for part in name.replace("\\", "/").split("/") if part]
    try:
        if not parts or len(parts) > 32 or ".." in parts or any(":" in p[:2] for p in parts):
            raise ValueError(name)
        path = folder.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")
    except (ValueError, OSError) as error:
        raise UsageError(
            f"Cannot take a file named {name[:200]!r}. Give each file a plain name of its own."
        ) from error


def ingest(
    visit: Visit,
    folder: Path,
    values: dict[str, Any],
    progress: Callable[[int, int | None], None] | None = None,
) -> Answer:
    """Ingest the folder, with the options of `add` that are among the values."""
    options = arguments.arguments(visit.service.operations["add"], values | {"documents": []})
    del options["documents"]
    options |= {"paths": [folder], "uploaded": True, "progress": progress}
    try:
        answer = visit.run(operations("cli")["ingest"], options)
    except CollodbError as error:
        error.args = (_without(folder, str(error)),)
        raise
    for messages in (answer.result.bad, answer.notices):
        messages[:] = [_without(folder, message) for message in messages]
    return answer


def _without(folder: Path, message: str) -> str:
    return re.sub(
        f"(folder )?{re.escape(str(folder))}", "upload", message.replace(f"{folder}/", "")
    )
