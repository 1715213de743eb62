"""Rows as a spreadsheet that can be read and passed on as it is."""

import io
import math
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa
import xlsxwriter
from rich.cells import cell_len

from collodb.errors import UsageError
from collodb.export.rows import as_json, values

_MOST_ROWS, _MOST_CHARACTERS = (1 << 20) - 1, 32_767
_WIDEST = 70
_EXACT = 10**15
"""A spreadsheet keeps 15 digits of a number."""


def workbook(table: pa.Table) -> bytes:
    if len(table) > _MOST_ROWS:
        raise UsageError("A sheet holds 1,048,575 rows. Lower --limit, or write .csv or .parquet.")
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF1F5"})
        for place, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
            cells = [_cell(value) for value in values(column)]
            texts = [cell for cell in cells if isinstance(cell, str)]
            _require_room(name, texts)
            longest = max(map(cell_len, texts[:1000]), default=8)
            style = {"valign": "top", "text_wrap": longest > _WIDEST, **_style(name, column.type)}
            if pa.types.is_temporal(column.type):
                longest = len(style.get("num_format", "hh:mm:ss"))
            width = min(max(longest, cell_len(name) + 2), _WIDEST) + 2
            sheet.set_column(place, place, width, format := book.add_format(style))
            sheet.write_string(0, place, name, heading)
            for line, cell in enumerate(cells, 1):
                if isinstance(cell, str):
                    sheet.write_string(line, place, cell, format)
                elif cell is not None:
                    sheet.write(line, place, cell, format)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.num_columns - 1)
    return file.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join(str(item) for item in value if item is not None)
    if isinstance(value, list | dict):
        return as_json(value).decode()
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, int | Decimal):
        return value if -_EXACT < value < _EXACT else str(value)
    if isinstance(value, date) and value.year > 1900:
        return value.replace(tzinfo=None) if isinstance(value, datetime) else value
    return None if value is None else str(value)


def _style(name: str, kind: pa.DataType) -> dict[str, Any]:
    if pa.types.is_floating(kind):
        return {"num_format": "0.0E+00" if name.startswith("p_") else "0.00#"}
    if pa.types.is_date(kind):
        return {"num_format": "yyyy-mm-dd"}
    if pa.types.is_timestamp(kind):
        return {"num_format": "yyyy-mm-dd hh:mm:ss"}
    return {"align": "right"} if name == "left" else {}


def _require_room(name: str, texts: list[str]) -> None:
    for text in texts:
        if (
            len(text) * 2 > _MOST_CHARACTERS
            and len(text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS
        ):
            raise UsageError(
                f"A cell of {name!r} has {len(text):,} characters, and xlsx holds 32,767. "
                "Write .csv, .jsonl or .parquet."
            )
