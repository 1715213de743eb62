"""Rows from CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from collodb.sources import limits
from collodb.sources.batch import BATCH_SIZE, ReadOptions
from collodb.sources.decoding import Lines, undecodable
from collodb.sources.headers import HEAD_ROWS, column_names, find_header, names_text, span
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Row

Record = tuple[int, list[str] | Unreadable]

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?\s*', re.IGNORECASE)
_HEAD_LINES = 1000


def delimited_rows(lines: Lines, default: str, options: ReadOptions) -> Iterator[Row]:
    """`default` is the delimiter that the file's suffix promises."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT))
    head = _head(lines)
    if head and (hint := _EXCEL_HINT.fullmatch(head[0][1])):
        delimiter, head = hint[1].decode(), head[1:]
    else:
        delimiter = max(default + _DELIMITERS, key=lambda mark: _fit(head, mark, options))
    records = _records(chain(head, lines), delimiter, options)
    opening = list(islice(records, HEAD_ROWS))
    sound = [(line, cells) for line, cells in opening if isinstance(cells, list)]
    if not sound:
        yield from opening
        return
    start, header = sound[find_header([cells for _, cells in sound], options)]
    for line, cells in opening:
        if line < start and isinstance(cells, Unreadable):
            raise Unreadable(str(cells), line)
    names = column_names(header, start, options)[: span(header)]
    width = len(names)
    for line, cells in chain(opening, records):
        if line <= start or cells == header:
            continue
        if isinstance(cells, Unreadable):
            yield line, cells
        elif len(cells) == width or span(cells) <= width < len(cells):
            yield line, dict(zip(names, cells, strict=False))
        elif len(cells) == len(header):
            yield line, dict(zip(column_names(header, start, options), cells, strict=True))
        else:
            yield line, _ragged(len(cells), width, start, delimiter)


def _ragged(found: int, wanted: int, header_line: int, delimiter: str) -> Unreadable:
    return Unreadable(
        f"the header on line {header_line} has {wanted} cells, and this row {found}. "
        f"Give it every cell, and put quotes round any that holds {delimiter!r} or a line break."
    )


def _head(lines: Lines) -> list[tuple[int, bytes]]:
    head = []
    size = 0
    for numbered in lines:
        head.append(numbered)
        size += len(numbered[1])
        if len(head) >= _HEAD_LINES or size >= BATCH_SIZE:
            break
    return head


def _fit(
    head: list[tuple[int, bytes]], delimiter: str, options: ReadOptions
) -> tuple[bool, bool, float]:
    """How much the opening lines look like a table with this delimiter."""
    cut = ((number, line) for number, line in head if len(line) < BATCH_SIZE)
    records = [cells for _, cells in islice(_records(cut, delimiter, options), HEAD_ROWS)]
    rows = [cells for cells in records if isinstance(cells, list)]
    if not rows:
        return False, False, 0
    header = rows[find_header(rows, options)]
    regular = sum(len(cells) == len(header) for cells in rows) / len(records)
    return names_text(header, options), span(header) > 1 and regular > 0.5, regular


class _Feed:
    """Lines for the CSV parser. After a stray quote, it goes back over those swallowed."""

    def __init__(self, lines: Lines, growing: bool) -> None:
        self.lines = lines
        self.growing = growing
        self.again: deque[tuple[int, bytes]] = deque()
        self.taken: list[tuple[int, bytes]] = []
        self.is_exhausted = False

    def __iter__(self) -> Iterator[str]:
        while self.again:
            self.taken.append(self.again.popleft())
            yield self.taken[-1][1].decode()
        for numbered in self.lines:
            if self.growing and not numbered[1].endswith(b"\n"):
                break
            self.taken.append(numbered)
            yield numbered[1].decode()
        self.is_exhausted = True


def _records(lines: Lines, delimiter: str, options: ReadOptions) -> Iterator[Record]:
    """The rows that are not empty, without the spaces round their cells."""
    feed = _Feed(lines, options.growing)
    taken = feed.taken
    while True:
        try:
            for cells in csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True):
                cells = [cell.strip() for cell in cells]
                if any(cells):
                    yield taken[0][0], cells
                taken.clear()
            return
        except UnicodeDecodeError:
            yield taken[0][0], undecodable(options, taken[-1][0])
        except csv.Error as error:
            if feed.is_exhausted and options.growing:
                return
            number, line = taken[0]
            if "field limit" in str(error):
                limits.check_size(limits.MAX_DOCUMENT + 1, number)
            feed.again.extendleft(reversed(taken[1:]))
            if delimiter == "\t":  # Many programs write TSV with quotes as ordinary characters.
                yield number, [cell.strip() for cell in line.decode().split("\t")]
            else:
                cause = 'a quote is unclosed or stray. Inside a quoted cell, write a quote as "".'
                yield number, Unreadable(cause)
        taken.clear()
