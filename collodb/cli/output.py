"""Rows to stdout or a file."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from collodb.cli.messages import harmless
from collodb.errors import UsageError
from collodb.export import outputs, rows
from collodb.index.operations import Operation

if TYPE_CHECKING:
    import pyarrow as pa

SUFFIXES = {name: name for name in ("csv", "tsv", "json", "jsonl", "parquet", "xlsx")}
SUFFIXES |= {"ndjson": "jsonl", "txt": "table"}


class Printer:
    """Made before the work, so that a wrong suffix is refused at once."""

    def __init__(self, operation: Operation, format: str | None, output: Path | None) -> None:
        self.operation, self.output = operation, output
        suffixes = SUFFIXES | (
            {"trec": "trec", "run": "trec"} if "trec" in operation.formats else {}
        )
        chosen = format or (suffixes.get(output.suffix[1:].lower()) if output else "table")
        if chosen is None:
            known = ", ".join(f".{suffix}" for suffix in suffixes)
            raise UsageError(f"Give --format, or end --output in one of {known}.")
        self.format = chosen

    def write(self, table: pa.Table) -> None:
        blocks: Iterable[bytes]
        if self.format == "table" and self.operation.prose:
            texts = table[self.operation.prose].to_pylist()
            blocks = ["\n\n".join(texts).encode() + b"\n" * bool(texts)]
        elif self.format == "table":
            from collodb.cli.table import lines

            text = lines(table, self.operation.hide, self.operation.sideways)
            blocks = ["".join(text).encode()]
        else:
            blocks = rows.FORMATS[self.format](table)
        write(blocks, self.output)


def as_rows(blocks: Iterable[bytes], format: str) -> Iterator[bytes]:
    """Lines as JSON: each is an object already, or else the `text` of one."""
    lines = (line for block in blocks for line in block.splitlines())
    if format == "jsonl":
        yield from (_as_row(line) + b"\n" for line in lines)
    else:
        yield b"[" + b",".join(b"\n" + _as_row(line) for line in lines) + b"\n]\n"


def _as_row(line: bytes) -> bytes:
    with suppress(orjson.JSONDecodeError):
        if isinstance(orjson.loads(line), dict):
            return line
    return rows.as_json({"text": line.decode()})


def write(blocks: Iterable[bytes], output: Path | None = None) -> None:
    """To a file, which appears whole at the end, or to stdout as they come."""
    if output is not None:
        with outputs.replacing(output) as draft, draft.open("wb") as file:
            file.writelines(blocks)
        return
    stream = sys.stdout.buffer
    for block in blocks:
        stream.write(harmless(block.decode()).encode() if stream.isatty() else block)
        stream.flush()
