"""Rows from Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from collodb.sources import limits
from collodb.sources.archives import damaged, open_package
from collodb.sources.batch import ReadOptions
from collodb.sources.headers import HEAD_ROWS, column_names, find_header, names_text, span
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Row

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


class _Table(NamedTuple):
    sheet: str
    header: list[Any]
    names: list[str]
    rows: Iterator[tuple[int, list[Any]]]


def workbook_rows(content: bytes, options: ReadOptions) -> Iterator[Row]:
    with open_package(content, "xlsx") as archive:
        _check_dimensions(archive)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise damaged("xlsx", error) from error
    tables = _choose([table for sheet in sheets if (table := _table(sheet, options))], options)
    for table in tables:
        for number, cells in table.rows:
            if cells == table.header:
                continue
            row: dict[str, Any] = {"sheet": table.sheet} if len(tables) > 1 else {}
            for name, heading, cell in zip(table.names, table.header, cells, strict=True):
                if heading != "" or cell != "":
                    row[name] = None if cell == "" else cell
            yield number, row


def _check_dimensions(archive: zipfile.ZipFile) -> None:
    """The reader allocates every cell up to the last, and aborts the process if it cannot."""
    for name in archive.namelist():
        if not name.startswith("xl/worksheets/"):
            continue
        with archive.open(name) as sheet:
            match = _DIMENSION.search(sheet.read(4096))
        if match:
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(match[1])))
            if columns * int(match[2]) > limits.MAX_CELLS:
                raise Unreadable(
                    f"a sheet reaches cell {(match[1] + match[2]).decode()}, over the limit of "
                    f"{limits.MAX_CELLS:,} cells. Delete the stray cells, or save it as CSV."
                )


def _table(sheet: CalamineSheet, options: ReadOptions) -> _Table | None:
    if sheet.start is None:
        return None
    numbered = enumerate(([_cell(cell) for cell in row] for row in sheet.iter_rows()), 1)
    rows = ((number, cells) for number, cells in numbered if span(cells))
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        return None
    position = find_header([cells for _, cells in head], options)
    number, header = head[position]
    names = column_names(header, number, options)
    return _Table(sheet.name, header, names, chain(head[position + 1 :], rows))


def _cell(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.strip().replace("\r\n", "\n")
    # Excel keeps 15 digits, so a longer number stays a float, and is refused as an id.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return cell


def _choose(tables: list[_Table], options: ReadOptions) -> list[_Table]:
    """The sheets that hold documents, as against notes and summaries."""
    chosen = [table for table in tables if names_text(table.names, options)] or tables
    wanted = [{name for name in table.names if names_text([name], options)} for table in chosen]
    shapes = {frozenset(names or table.names) for names, table in zip(wanted, chosen, strict=True)}
    if len(shapes) > 1:
        listing = "; ".join(f"{table.sheet}: {', '.join(table.names):.200}" for table in chosen)
        raise Unreadable(
            f"its sheets have different columns ({listing}). Name the text with --text-field."
        )
    return chosen
