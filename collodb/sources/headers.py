"""The header of a table that people made: under a title, with blank or repeated names."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from collodb.sources.batch import ReadOptions
from collodb.sources.fields import text_names
from collodb.sources.limits import Unreadable

HEAD_ROWS = 50
"""Rows among which the header is looked for."""


def span(cells: Sequence[Any]) -> int:
    """The width of a row without the empty cells at its end."""
    width = len(cells)
    while width and cells[width - 1] == "":
        width -= 1
    return width


def names_text(cells: Sequence[Any], options: ReadOptions) -> bool:
    return not text_names(options).isdisjoint(str(cell).strip().lower() for cell in cells)


def find_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int:
    """The first row that names the text field or is as wide as most. No row may be empty."""
    widths = Counter(map(span, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    wide = next(i for i, cells in enumerate(rows) if span(cells) >= usual)
    for i, cells in enumerate(rows):
        # Below a full row, a cell that says "text" is a value unless its row is fuller still.
        if names_text(cells, options) and (i <= wide or _filled(cells) > _fullest(rows[:i])):
            return i
    return wide


def _filled(cells: Sequence[Any]) -> int:
    return len({cell for cell in cells if cell != ""})


def _fullest(rows: Sequence[Sequence[Any]]) -> int:
    # The first cell counts even when blank, as it is above the index of a data frame.
    return max(_filled(cells) + (cells[0] == "") for cells in rows)


def column_names(header: Sequence[Any], line: int, options: ReadOptions) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = str(cell).strip() or f"column_{position}"
        if name in names and names_text([name], options):
            raise Unreadable(f'two columns are named "{name}". Rename one.', line)
        while name in names:
            name = f"{name}_{position}"
        names[name] = None
    return list(names)
