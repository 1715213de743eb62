"""Rows as a table for people."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa

from collodb.cli.messages import harmless
from collodb.export.rows import values

RIGHT_ALIGNED = ("left",)
"""Text columns that lean on the next one, as in a concordance."""

PHRASES = ("ngram", "term", "written", "phrase", "collocate", "wording", "against_wording")


def lines(rows: pa.Table, hide: tuple[str, ...] = (), sideways: bool = False) -> Iterator[str]:
    names = rows.column_names
    columns, right, nested = [], [], []
    for name, column in zip(names, rows.columns, strict=True):
        if name in hide or (name.startswith("log10_p_") and name[6:] in names and hide):
            continue
        if (
            sideways
            and pa.types.is_list(column.type)
            and pa.types.is_struct(column.type.value_type)
        ):
            nested.append(pa.Table.from_struct_array(column.combine_chunks().flatten()))
            continue
        if f"log10_{name}" in names:
            cells = map(p_value, rows[f"log10_{name}"].to_pylist())
        elif name in PHRASES and pa.types.is_string(column.type):
            cells = map(_cell, map(_readable, column.to_pylist()))
        else:
            cells = map(_cell, values(column))
        columns.append([_cell(name), *cells])
        kind = column.type
        numeric = (
            pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        )
        right.append(numeric or name in RIGHT_ALIGNED)
    if sideways:
        columns = [list(row) for row in zip(*columns, strict=True)]
        right = [False] + [len(rows) > 1] * len(rows)
    padded = [_padded(column, side) for column, side in zip(columns, right, strict=True)]
    for row in zip(*padded, strict=True):
        yield "  ".join(row).rstrip() + "\n"
    for inner in nested:
        yield "\n"
        yield from lines(inner)


def p_value(log10: float | None) -> str:
    """From its logarithm, so that a p too small for a double is not shown as 0."""
    if log10 is None or not math.isfinite(log10):
        return ""
    if log10 > -4:
        return f"{10**log10:.2g}"
    exponent = math.floor(log10)
    digit = round(10 ** (log10 - exponent))
    return f"1e{exponent + 1}" if digit == 10 else f"{digit}e{exponent}"


def _readable(phrase: str | None) -> str | None:
    if phrase is None or phrase.isascii():
        return phrase
    from collodb.text.spelling import readable

    return readable(phrase)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float | Decimal) and not (isinstance(value, Decimal) and value % 1 == 0):
        number = float(value)
        return f"{number:.2f}" if abs(number) >= 1 or not number else f"{number:.3g}"
    if isinstance(value, dict) and set(value) == {"value", "documents"}:
        return f"{_cell(value['value'])} ({value['documents']})"
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return harmless(str(value)).replace("\n", "\\n").replace("\t", "\\t")


def _padded(cells: list[str], right: bool) -> list[str]:
    widths = list(map(len, cells))
    if not all(map(str.isascii, cells)):
        from rich.cells import cell_len

        widths = list(map(cell_len, cells))
    widest = max(widths, default=0)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]
