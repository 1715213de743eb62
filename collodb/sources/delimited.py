"""Rows from CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from collodb.sources import limits
from collodb.sources.batch import BATCH_SIZE, Header, ReadOptions
from collodb.sources.decoding import Blocks, Lines, split_lines, undecodable
from collodb.sources.headers import HEAD_ROWS, column_names, find_header, names_text, span
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Row

Record = tuple[int, list[str] | Unreadable]

DELIMITERS = {"csv": ",", "tsv": "\t"}
"""The delimiter that each format promises."""

_ANY_DELIMITER = ",;\t|"
_EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?\s*', re.IGNORECASE)
_NUMBERED = re.compile(rb"([A-Za-z_-]*)(\d{1,18})")
_HEAD_LINES = 1000


class Table:
    """Reads a table from its start, or with its `header` from the middle."""

    def __init__(self, promised: str, options: ReadOptions, header: Header | None = None) -> None:
        self.promised = promised
        self.options = options
        self.header = header
        self.is_unfinished = False
        """A growing file ended inside quotes."""

    def rows(self, blocks: Blocks, is_live: bool = False) -> Iterator[Row]:
        """A live pipe cannot be waited on, so its header has to be its first line."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT))
        lines, options = split_lines(blocks), self.options
        if self.header:
            feed = _Feed(lines, options.growing)
            records = _records(feed, self.header.delimiter, options, len(self.header.cells))
        else:
            head = _head(lines, 1 if is_live else _HEAD_LINES)
            if head and (hint := _EXCEL_HINT.fullmatch(head[0][1])):
                delimiter, head = hint[1].decode(), head[1:]
            else:
                marks = self.promised + _ANY_DELIMITER
                delimiter = max(marks, key=lambda mark: _fit(head, mark, options))
            feed = _Feed(chain(head, lines), options.growing)
            records = _records(feed, delimiter, options)
            opening = list(islice(records, 1 if is_live else HEAD_ROWS))
            self.header = _find_header(opening, delimiter, options)
            records = chain(opening, records)
        yield from _named(records, self.header, options) if self.header else records
        self.is_unfinished = bool(feed.taken)


def _find_header(opening: list[Record], delimiter: str, options: ReadOptions) -> Header | None:
    sound = [(line, cells) for line, cells in opening if isinstance(cells, list)]
    if not sound:
        return None
    start, header = sound[find_header([cells for _, cells in sound], options)]
    for line, cells in opening:
        if line < start and isinstance(cells, Unreadable):
            raise Unreadable(str(cells), line)
    return Header(delimiter, header, start)


def _named(records: Iterator[Record], found: Header, options: ReadOptions) -> Iterator[Row]:
    delimiter, header, start = found
    names = column_names(header, start, options)[: span(header)]
    width = len(names)
    for line, cells in records:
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


def _head(lines: Lines, count: int) -> list[tuple[int, bytes]]:
    head = []
    size = 0
    for numbered in lines:
        head.append(numbered)
        size += len(numbered[1])
        if len(head) >= count or size >= BATCH_SIZE:
            break
    return head


def _fit(
    head: list[tuple[int, bytes]], delimiter: str, options: ReadOptions
) -> tuple[bool, bool, float]:
    """How much the opening lines look like a table with this delimiter."""
    cut = ((number, line) for number, line in head if len(line) < BATCH_SIZE)
    found = _records(_Feed(cut, options.growing), delimiter, options)
    records = [cells for _, cells in islice(found, HEAD_ROWS)]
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
        self.reached: deque[int] = deque([0, -1], maxlen=2)

    def go_back(self) -> None:
        if len(self.taken) > 1:
            self.reached.append(self.taken[-1][0])
            self.again.extendleft(reversed(self.taken[1:]))

    def __iter__(self) -> Iterator[str]:
        while self.again:
            # Where quote after quote runs on to the same line, each would cost all those lines.
            if self.taken and self.reached[0] == self.reached[1]:
                return
            self.taken.append(self.again.popleft())
            yield self.taken[-1][1].decode()
        for numbered in self.lines:
            if self.growing and not numbered[1].endswith(b"\n"):
                break
            self.taken.append(numbered)
            yield numbered[1].decode()
        self.is_exhausted = True


def _records(feed: _Feed, delimiter: str, options: ReadOptions, width: int = 0) -> Iterator[Record]:
    """The rows that are not empty, without the spaces round their cells."""
    taken = feed.taken
    while True:
        try:
            for cells in csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True):
                if len(taken) > 1 and _are_rows(taken, delimiter, width):
                    raise csv.Error
                cells = [cell.strip() for cell in cells]
                if any(cells):
                    width = len(cells)
                    yield taken[0][0], cells
                taken.clear()
            return
        except UnicodeDecodeError:
            yield taken[0][0], undecodable(options, taken[-1][0])
        except csv.Error as error:
            may_close = feed.is_exhausted and not feed.again and "end of data" in str(error)
            if options.growing and may_close and not _are_rows(taken, delimiter, width):
                return
            number, line = taken[0]
            if "field limit" in str(error):
                limits.check_size(limits.MAX_DOCUMENT + 1, number)
            feed.go_back()
            if delimiter == "\t":  # Many programs write TSV with quotes as ordinary characters.
                yield number, [cell.strip() for cell in line.decode().split("\t")]
            else:
                cause = 'a quote is unclosed or stray. Inside a quoted cell, write a quote as "".'
                yield number, Unreadable(cause)
        taken.clear()


def _are_rows(taken: list[tuple[int, bytes]], delimiter: str, width: int) -> bool:
    """Whether lines that quotes join into one row are rather whole rows, and the quotes stray."""
    mark = delimiter.encode()
    first, *rest = (line.split(mark) for _, line in taken if line.strip())
    if width < 2 or len(first) < width or not rest:
        return False
    if delimiter == "\t":
        # Text holds tabs too, as indented code does, so a cell outside the quotes must be alike.
        outer = -1 if first[0].lstrip().startswith(b'"') else 0
        alike = (
            len(cells) == width and _shape(cells[outer]) == _shape(first[outer]) for cells in rest
        )
        return 2 * sum(alike) > len(rest)
    # Prose holds commas, so there it takes a column that numbers the rows.
    ids = [_NUMBERED.fullmatch(cells[0]) for cells in (first, *rest) if len(cells) >= width]
    numbers = [int(found[2]) for found in ids if found and ids[0] and found[1] == ids[0][1]]
    if len(numbers) <= len(rest) or numbers != sorted(set(numbers)):
        return False
    # One line that opens with "10,000 people" is no row.
    return len(rest) > 1 or not first[0].isdigit() or numbers[1] == numbers[0] + 1


def _shape(cell: bytes) -> tuple[bool, bool]:
    cell = cell.strip()
    return bool(cell), cell.isdigit()
