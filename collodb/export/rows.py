"""Rows as bytes, in the formats for programs and spreadsheets."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache, partial
from itertools import chain, count
from typing import TYPE_CHECKING, Any

import orjson

from collodb.errors import QueryError

if TYPE_CHECKING:
    import pyarrow as pa

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_BATCH = 2_000


def as_json(value: object) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_NON_STR_KEYS)


def _plain(value: object) -> object:
    # DuckDB's sum of integers arrives as a decimal.
    return orjson.Fragment(str(value)) if isinstance(value, Decimal) else str(value)


def records(table: pa.Table) -> Iterator[list[dict[str, Any]]]:
    """The rows, in batches: other threads cannot run while Arrow converts one."""
    table = table.rename_columns(_distinct(table.column_names))
    for batch in table.to_batches(_BATCH):
        with _converting():
            rows = batch.to_pylist()
        if rows:
            yield rows


def values(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    with _converting():
        return column.to_pylist()


@contextmanager
def _converting() -> Iterator[None]:
    try:
        yield
    except (OverflowError, ValueError, KeyError) as error:
        raise QueryError(f"Cannot print a value: {error}. Cast its column to varchar.") from error


def _distinct(names: list[str]) -> list[str]:
    """SQL may give two columns one name, which an object cannot hold."""
    found: dict[str, None] = {}
    for name in names:
        spellings = chain([name], (f"{name}_{nth}" for nth in count(1)))
        found[next(spelling for spelling in spellings if spelling not in found)] = None
    return list(found)


def _jsonl(table: pa.Table) -> Iterator[bytes]:
    for batch in records(table):
        yield b"".join(as_json(row) + b"\n" for row in batch)


def _json(table: pa.Table) -> Iterator[bytes]:
    yield b"["
    for place, batch in enumerate(records(table)):
        yield b"," * (place > 0) + b",".join(b"\n" + as_json(row) for row in batch)
    yield b"\n]\n"


def _delimited(delimiter: str, table: pa.Table) -> Iterator[bytes]:
    # Before Python 3.13, the csv module leaves a carriage return unquoted if lines end in "\n".
    special = re.compile(f'[{delimiter}"\r\n]').search

    def cell(value: Any) -> str:
        if isinstance(value, list | dict):
            value = as_json(value).decode()
        elif not isinstance(value, str):
            return "" if value is None else str(value)
        if value.startswith(_FORMULA):
            value = "'" + value
        return '"' + value.replace('"', '""') + '"' if special(value) else value

    yield (delimiter.join(map(cell, table.column_names)) + "\n").encode()
    for batch in table.to_batches(_BATCH):
        cells = zip(*(map(cell, values(column)) for column in batch.columns), strict=True)
        yield "".join((delimiter.join(row) or '""') + "\n" for row in cells).encode()


def _trec(table: pa.Table) -> Iterator[bytes]:
    unspaced = cache(_unspaced)
    for batch in table.to_batches(_BATCH):
        hits = batch.to_pydict()
        names = map(unspaced, hits.get("query_id", ["1"] * len(batch)))
        rows = zip(names, map(unspaced, hits["doc_id"]), hits["rank"], hits["score"], strict=True)
        yield "".join(
            f"{q} Q0 {doc} {rank} {score} collodb\n" for q, doc, rank, score in rows
        ).encode()


def _unspaced(name: str) -> str:
    """An id as one column of a TREC run."""
    return re.sub(r"[\s\0-\x1f]", lambda space: "%" + space[0].encode().hex("%").upper(), name)


def _parquet(table: pa.Table) -> Iterator[bytes]:
    from pyarrow import parquet

    parquet.write_table(table, file := io.BytesIO())
    yield file.getvalue()


def _arrow(table: pa.Table) -> Iterator[bytes]:
    from pyarrow import ipc

    with ipc.new_stream(file := io.BytesIO(), table.schema) as writer:
        writer.write_table(table)
    yield file.getvalue()


def _xlsx(table: pa.Table) -> Iterator[bytes]:
    from collodb.export.workbook import workbook

    yield workbook(table)


FORMATS: dict[str, Callable[[pa.Table], Iterator[bytes]]] = {
    "csv": partial(_delimited, ","),
    "tsv": partial(_delimited, "\t"),
    "json": _json,
    "jsonl": _jsonl,
    "trec": _trec,
    "parquet": _parquet,
    "arrow": _arrow,
    "xlsx": _xlsx,
}
