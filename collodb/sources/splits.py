"""Shares of the input that one worker can read without the others."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from typing import IO

from collodb.errors import SourceError
from collodb.sources import limits
from collodb.sources.batch import BATCH_DOCUMENTS, BATCH_SIZE, Batch, ReadOptions, Split
from collodb.sources.decoding import BLOCK_SIZE, Meter, decompress, read_all, read_lines
from collodb.sources.discovery import SourceFile
from collodb.sources.documents import document_text
from collodb.sources.fields import Fields
from collodb.sources.formats import DOCUMENT_FORMATS, is_compressed, is_utf8
from collodb.sources.limits import Unreadable
from collodb.sources.lines import LINE_READERS
from collodb.sources.rows import Reading, Row, batch_rows, sample_rows, until_fault
from collodb.sources.streams import read_stream


def plan(files: Sequence[SourceFile], options: ReadOptions) -> Iterator[Split]:
    """Splits that together give every document of the files, in order."""
    for are_documents, run in groupby(files, _is_document):
        if are_documents:
            yield from _bundles(run, options)
        else:
            for file in run:
                yield from _divide(file, options)


@dataclass(frozen=True)
class WholeFile:
    """A file or pipe that has to be read from start to end."""

    file: SourceFile
    options: ReadOptions

    def read(self) -> Iterator[Batch]:
        reading = Reading(
            self.file.source, self.options, "stream" if self.file.is_stream else "row"
        )
        try:
            with _open(self.file) as stream:
                yield from read_stream(stream, self.file.format, reading)
        except Unreadable as fault:
            yield Batch(reading.origin, bad=[reading.reject(fault)], bytes_read=self.file.size)


@dataclass(frozen=True)
class Bundle:
    """Files that are one document each."""

    files: tuple[SourceFile, ...]
    options: ReadOptions

    def read(self) -> Iterator[Batch]:
        batch, size = Batch("file"), 0
        for file in self.files:
            if size >= BATCH_SIZE:
                yield batch
                batch, size = Batch("file"), 0
            batch.bytes_read += file.size
            try:
                text = document_text(_content(file), file.format or "text", self.options)
            except Unreadable as fault:
                batch.bad.append(Reading(file.source, self.options).reject(fault))
                continue
            batch.ids.append(file.source)
            batch.texts.append(text)
            batch.metadata.append(b"{}")
            batch.sources.append(file.source)
            batch.lines.append(0)
            size += len(text)
        yield batch


@dataclass(frozen=True)
class LineRange:
    """Whole lines of a file, from byte `start` up to `end`."""

    file: SourceFile
    options: ReadOptions
    fields: Fields
    start: int
    end: int
    first_line: int

    def read(self) -> Iterator[Batch]:
        reading = Reading(self.file.source, self.options)
        return _part(self._rows(), self.fields, reading, self.end - self.start)

    def _rows(self) -> Iterator[Row]:
        with _open(self.file) as stream:
            stream.seek(max(self.start - 1, 0))
            is_aligned = self.start == 0 or stream.read(1) == b"\n"
            if not is_aligned or stream.seek(0, io.SEEK_END) < self.end:
                raise SourceError(f"{self.file.source} changed while it was read. Ingest it again.")
            stream.seek(self.start)
            window = io.BufferedReader(Meter(stream, self.end - self.start))
            lines = read_lines(window, self.options, self.first_line)
            yield from LINE_READERS[self.file.format or "lines"](lines, self.options)


@dataclass(frozen=True)
class RowGroups:
    """Consecutive row groups of a Parquet file."""

    file: SourceFile
    options: ReadOptions
    fields: Fields
    groups: range
    first_row: int
    size: int

    def read(self) -> Iterator[Batch]:
        reading = Reading(self.file.source, self.options, unit="row")
        return _part(self._rows(), self.fields, reading, self.size)

    def _rows(self) -> Iterator[Row]:
        from collodb.sources.columnar import parquet_rows

        with _open(self.file) as stream:
            yield from parquet_rows(stream, self.groups, self.first_row)


def _part(rows: Iterator[Row], fields: Fields, reading: Reading, size: int) -> Iterator[Batch]:
    for batch in batch_rows(until_fault(rows), fields, reading):
        batch.bytes_read, size = size, 0
        yield batch


@contextmanager
def _open(file: SourceFile) -> Iterator[IO[bytes]]:
    try:
        with open(file.path, "rb") as stream:  # noqa: PTH123 - a Path costs as much as a small file
            yield stream
    except FileNotFoundError:
        # Never a bad row: skipping would hide a worker that lacks the whole file system.
        raise SourceError(
            f"Cannot see {file.source} at {file.path}. It has gone, or it is not at that path "
            "on every machine that reads it. Put it there, and ingest again."
        ) from None
    except OSError as error:
        raise Unreadable(f"it cannot be read ({error.strerror}). Check its permissions.") from error


def _content(file: SourceFile) -> bytes:
    with _open(file) as stream:
        if is_compressed(file.path):
            return read_all(decompress(Meter(stream)))
        limits.check_size(file.size)
        return stream.read()


def _is_document(file: SourceFile) -> bool:
    return file.format in DOCUMENT_FORMATS and not file.is_stream


def _bundles(files: Iterator[SourceFile], options: ReadOptions) -> Iterator[Split]:
    bundle: list[SourceFile] = []
    size = 0
    for file in files:
        if bundle and (size + file.size > BATCH_SIZE or len(bundle) >= BATCH_DOCUMENTS):
            yield Bundle(tuple(bundle), options)
            bundle, size = [], 0
        bundle.append(file)
        size += file.size
    yield Bundle(tuple(bundle), options)


def _divide(file: SourceFile, options: ReadOptions) -> Iterator[Split]:
    has_lines = file.format in LINE_READERS and file.size > BATCH_SIZE and is_utf8(options)
    can_seek = not file.is_stream and not is_compressed(file.path)
    fields = (
        _fields(file, options) if can_seek and (has_lines or file.format == "parquet") else None
    )
    if fields is None:
        yield WholeFile(file, options)
        return
    try:
        with _open(file) as stream:
            yield from (_line_ranges if has_lines else _row_groups)(stream, file, fields, options)
    except Unreadable as fault:
        raise SourceError(f"{file.source}: {fault}") from fault


def _fields(file: SourceFile, options: ReadOptions) -> Fields | None:
    """The fields for all of a file's splits, or None to leave a doubtful file to one reader."""
    rows: Iterator[Row]
    try:
        with _open(file) as stream:
            if file.format == "parquet":
                from collodb.sources.columnar import parquet_rows

                rows = parquet_rows(stream)
            else:
                rows = LINE_READERS[file.format or "lines"](read_lines(stream, options), options)
            sample = sample_rows(rows, Reading(file.source, replace(options, skip_bad=True)))
    except Unreadable:
        return None
    return sample.fields if sample.has_text else None


def _line_ranges(
    stream: IO[bytes], file: SourceFile, fields: Fields, options: ReadOptions
) -> Iterator[Split]:
    import numpy as np

    start = position = 0
    first_line = line = 1
    while block := stream.read(min(BLOCK_SIZE, BATCH_SIZE)):
        # NumPy counts several times as fast as bytes.count, and all of the file passes here.
        line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        position += len(block)
        # Ending just short of a full batch spares each split a second batch of a few rows.
        if position - start + len(block) > BATCH_SIZE and (cut := block.rfind(b"\n") + 1):
            end = position - len(block) + cut
            yield LineRange(file, options, fields, start, end, first_line)
            start, first_line = end, line
    if position > start:
        yield LineRange(file, options, fields, start, position, first_line)


def _row_groups(
    stream: IO[bytes], file: SourceFile, fields: Fields, options: ReadOptions
) -> Iterator[Split]:
    from collodb.sources.columnar import row_groups

    groups = row_groups(stream)
    total = sum(rows for rows, _ in groups)
    start = before = seen = size = 0
    for end, (rows, group_size) in enumerate(groups, 1):
        seen += rows
        size += group_size
        if size >= BATCH_SIZE or end == len(groups):
            share = file.size * seen // total - file.size * before // total
            yield RowGroups(file, options, fields, range(start, end), before + 1, share)
            start, before, size = end, seen, 0
