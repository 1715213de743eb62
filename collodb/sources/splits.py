"""Dividing files into splits: shares that one worker can read without the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import IO

from xxhash import xxh3_128

from collodb.errors import SourceError
from collodb.sources import bookmarks
from collodb.sources.batch import (
    BATCH_DOCUMENTS,
    BATCH_SIZE,
    Fields,
    Position,
    ReadOptions,
    SourceFile,
    Split,
)
from collodb.sources.decoding import BLOCK_SIZE, count_lines, is_plain, read_blocks
from collodb.sources.delimited import DELIMITERS
from collodb.sources.formats import is_document, is_seekable, is_utf8
from collodb.sources.limits import MAX_DOCUMENT, Unreadable
from collodb.sources.lines import LINE_READERS, is_cut_short, json_rows
from collodb.sources.readers import Bundle, LineRange, Members, RowGroups, WholeFile, open_file
from collodb.sources.rows import Reading, Row, sample_rows
from collodb.sources.streams import opens_array


def plan(files: Sequence[SourceFile], options: ReadOptions) -> Iterator[Split]:
    """Splits that together give every document of the files, in order."""
    limit = _split_size(options)
    for (archive, are_documents), run in groupby(files, _kind):
        if archive:
            members = list(run)
            can_share = is_seekable(archive) and all(len(file.member) == 1 for file in members)
            shares = _shares(members, limit) if can_share else [tuple(members)]
            yield from (Members(share, options) for share in shares)
        elif are_documents:
            yield from (Bundle(share, options) for share in _shares(run, limit))
        else:
            for file in run:
                yield from _divide(file, options)


def _split_size(options: ReadOptions) -> int:
    return min(options.batch_size, BATCH_SIZE)


def _kind(file: SourceFile) -> tuple[str, bool]:
    return (file.path, False) if file.member else ("", is_document(file))


def _shares(files: Iterable[SourceFile], limit: int) -> Iterator[tuple[SourceFile, ...]]:
    share: list[SourceFile] = []
    size = 0
    for file in files:
        if share and (size + file.size > limit or len(share) >= BATCH_DOCUMENTS):
            yield tuple(share)
            share, size = [], 0
        share.append(file)
        size += file.size
    yield tuple(share)


def _divide(file: SourceFile, options: ReadOptions) -> Iterator[Split]:
    if file.start and file.start.offset == file.size:
        return
    if file.is_stream:
        yield WholeFile(file, options)
        return
    is_begun = False
    try:
        with open_file(file) as stream:
            for split in _divide_open(stream, file, options):
                is_begun = True
                yield split
    except Unreadable as fault:
        if is_begun:
            raise SourceError(f"{file.source}: {fault}") from fault
        yield WholeFile(file, options)  # Its reader reports the fault, or skips the file.


def _divide_open(stream: IO[bytes], file: SourceFile, options: ReadOptions) -> Iterator[Split]:
    head = stream.read(4096)
    stream.seek(0)
    has_lines = file.format in LINE_READERS or file.format in DELIMITERS
    is_array = file.format == "jsonl" and opens_array(head.decode("utf-8-sig", "replace"))
    if has_lines and is_utf8(options) and is_plain(head) and not is_array:
        yield from _line_ranges(stream, file, options)
        return
    stamp = bookmarks.stamp(stream)
    digest = bookmarks.digest(stream, file.size)
    state = bookmarks.State(Position(file.size), file.size, digest, stamp, can_grow=False)
    if file.format == "parquet" and head.startswith(b"PAR1"):
        yield from _row_groups(stream, file, options, state)
    else:
        # What a growing file leaves for later must be read when it is no longer taken to grow.
        yield WholeFile(file, options, None if options.growing and has_lines else state)


def _fields(rows: Iterator[Row], file: SourceFile, options: ReadOptions) -> Fields | None:
    """The fields for all of a file's splits, or None to leave a doubtful file to one reader."""
    try:
        sample = sample_rows(rows, Reading(file.source, replace(options, skip_bad=True)))
    except Unreadable:
        return None
    return sample.fields if sample.has_text else None


def _line_ranges(stream: IO[bytes], file: SourceFile, options: ReadOptions) -> Iterator[Split]:
    """One pass hashes the file and counts its lines. Neither holds the interpreter's lock."""
    start, limit = file.start or Position(), _split_size(options)
    # A quoted cell may hold line breaks, so a table cannot be entered in the middle.
    can_share = file.format in LINE_READERS and file.size - start.offset > limit
    if can_share and start.fields is None:
        stream.seek(start.offset)
        rows = LINE_READERS[file.format or "lines"](read_blocks(stream, options), options)
        start = start._replace(fields=_fields(rows, file, options))
        stream.seek(0)
    stamp, hashed = bookmarks.stamp(stream), xxh3_128()
    for block in bookmarks.blocks(stream, start.offset):
        hashed.update(block)
    size = end = start.offset
    line = start.line
    for block in bookmarks.blocks(stream, file.size - size, min(BLOCK_SIZE, limit)):
        hashed.update(block)
        line += count_lines(block)
        if cut := block.rfind(b"\n") + 1:
            end = size + cut
        size += len(block)
        # Ending just short of a full batch spares each split a second batch of a few rows.
        is_full = size - start.offset + len(block) > limit
        if can_share and start.fields and is_full and cut and size < file.size:
            yield LineRange(file, options, start, end)
            start = start._replace(offset=end, line=line)
    if not _is_half_written(stream, end, size, file, options):
        end = size
    state = bookmarks.State(Position(end, line), size, hashed.hexdigest(), stamp, can_grow=True)
    yield LineRange(file, options, start, end, state)


def _is_half_written(
    stream: IO[bytes], start: int, end: int, file: SourceFile, options: ReadOptions
) -> bool:
    """Whether a last line with no line break should wait."""
    if end - start > MAX_DOCUMENT:
        return False  # Reading it says that it is too long.
    stream.seek(start)
    tail = stream.read(end - start)
    if b"\r" in tail[:-1]:  # The line ends of old Macs.
        return False
    if file.format != "jsonl":
        # A file that has grown from the end of a line has a writer who ends its lines.
        if file.start and file.start.offset and not options.growing:
            stream.seek(file.start.offset - 1)
            return stream.read(1) == b"\n"
        return options.growing
    if options.growing:
        return not any(isinstance(row, dict) for _, row in json_rows(iter([(1, tail)]), options))
    return is_cut_short(tail)


def _row_groups(
    stream: IO[bytes], file: SourceFile, options: ReadOptions, state: bookmarks.State
) -> Iterator[Split]:
    from collodb.sources.columnar import parquet_rows, row_groups

    fields = _fields(parquet_rows(stream), file, options)
    if fields is None:
        yield WholeFile(file, options, state)
        return
    groups = row_groups(stream)
    total = sum(rows for rows, _ in groups)
    start = before = seen = size = 0
    for end, (rows, group_size) in enumerate(groups, 1):
        seen += rows
        size += group_size
        if size >= _split_size(options) or end == len(groups):
            share = file.size * seen // total - file.size * before // total
            last = state if end == len(groups) else None
            yield RowGroups(file, options, fields, range(start, end), before + 1, share, last)
            start, before, size = end, seen, 0
