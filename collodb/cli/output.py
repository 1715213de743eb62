"""Rows to stdout or a file, in the formats for programs and spreadsheets."""

import csv
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

import orjson
import pyarrow as pa

from collodb.cli import table
from collodb.cli.messages import harmless
from collodb.errors import UsageError

SUFFIXES = {name: name for name in ("csv", "tsv", "json", "jsonl", "parquet", "xlsx")}
SUFFIXES |= {"ndjson": "jsonl", "txt": "table"}

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


class Printer:
    """Made before the work, so that a wrong suffix is refused at once."""

    def __init__(
        self,
        format: str | None,
        output: Path | None,
        hide: tuple[str, ...] = (),
        sideways: bool = False,
    ) -> None:
        self.output, self.hide, self.sideways = output, hide, sideways
        chosen = format or (SUFFIXES.get(output.suffix[1:].lower()) if output else "table")
        if chosen is None:
            known = ", ".join(f".{suffix}" for suffix in SUFFIXES)
            raise UsageError(f"Give --format, or end --output in one of {known}.")
        self.format = chosen

    def write(self, rows: pa.Table) -> None:
        if self.format == "parquet":
            from pyarrow import parquet

            parquet.write_table(rows, self.output)
        elif self.format == "xlsx":
            _write_xlsx(rows, str(self.output))
        else:
            with opened(self.output) as stream:
                for text in self._text(rows):
                    stream.write(harmless(text) if stream.isatty() else text)

    def _text(self, rows: pa.Table) -> Iterator[str]:
        if self.format == "table":
            yield from table.lines(rows, self.hide, self.sideways)
        elif self.format == "jsonl":
            for batch in rows.to_batches(10_000):
                yield "".join(_json(row) + "\n" for row in batch.to_pylist())
        elif self.format == "json":
            yield "["
            for place, batch in enumerate(b for b in rows.to_batches(10_000) if len(b)):
                yield ("," if place else "") + ",".join("\n" + _json(r) for r in batch.to_pylist())
            yield "\n]\n"
        else:
            for block in _blocks(rows):
                buffer = io.StringIO()
                delimiter = "," if self.format == "csv" else "\t"
                writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
                writer.writerows(map(_defused, row) for row in block)
                yield buffer.getvalue()


@contextmanager
def opened(output: Path | None) -> Iterator[TextIO]:
    """The file, or stdout, as UTF-8."""
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
    else:
        with output.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def _blocks(rows: pa.Table) -> Iterator[list[tuple[Any, ...]]]:
    yield [tuple(rows.column_names)]
    for batch in rows.to_batches(10_000):
        yield list(zip(*(column.to_pylist() for column in batch.columns), strict=True))


def _json(value: object) -> str:
    return orjson.dumps(value, default=_plain).decode()


def _plain(value: object) -> object:
    # DuckDB's sum of integers arrives as a decimal.
    return orjson.Fragment(str(value)) if isinstance(value, Decimal) else str(value)


def _defused(value: object) -> object:
    """A cell that a spreadsheet will not run as a formula."""
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA) else value
    return _json(value) if isinstance(value, list | dict) else value


def _write_xlsx(rows: pa.Table, path: str) -> None:
    import xlsxwriter

    if len(rows) >= 1 << 20:
        raise UsageError("A sheet holds 1,048,575 rows. Lower --limit, or write .csv or .parquet.")
    options = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with Path(path).open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        cells = (row for block in _blocks(rows) for row in block)
        for line, row in enumerate(cells):
            for place, value in enumerate(row):
                if isinstance(value, int | float | Decimal | None):
                    sheet.write(line, place, value)
                else:
                    text = _json(value) if isinstance(value, list | dict) else str(value)
                    sheet.write_string(line, place, text)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofit()
