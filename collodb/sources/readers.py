"""The kinds of split, and how each is read."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import IO, TypeVar

from collodb.errors import SourceError
from collodb.sources import limits
from collodb.sources.batch import Batch, Fields, Position, ReadOptions, SourceFile
from collodb.sources.bookmarks import State, bookmark, member_state
from collodb.sources.decoding import Meter, decompress, read_all, read_blocks
from collodb.sources.delimited import DELIMITERS, Table
from collodb.sources.documents import document_text
from collodb.sources.formats import is_compressed, is_document
from collodb.sources.limits import Unreadable
from collodb.sources.lines import LINE_READERS
from collodb.sources.rows import Reading, batch_rows, read_sampled, sample_rows, until_fault
from collodb.sources.streams import read_stream


@contextmanager
def open_file(file: SourceFile) -> Iterator[IO[bytes]]:
    try:
        if file.fault:
            raise Unreadable(file.fault)
        # A buffer would lock a pipe against closing while a thread waits on it.
        with open(file.path, "rb", 0 if file.is_stream else -1) as stream:  # noqa: PTH123
            yield stream
    except FileNotFoundError:
        # Never a bad row: skipping would hide a worker that lacks the whole file system.
        raise SourceError(
            f"Cannot see {file.source} at {file.path}. It has gone, or it is not at that path "
            "on every machine that reads it. Put it there, and ingest again."
        ) from None
    except OSError as error:
        raise Unreadable(f"it cannot be read ({error.strerror}). Check its permissions.") from error


T = TypeVar("T")
Opener = Callable[[SourceFile], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class WholeFile:
    """A file or pipe that has to be read from start to end."""

    file: SourceFile
    options: ReadOptions
    state: State | None = None

    def read(self, opener: Opener = open_file) -> Iterator[Batch]:
        file = self.file
        reading = Reading(file.source, self.options, "stream" if file.is_stream else "row")
        batches = _opened(file, lambda stream: read_stream(stream, file.format, reading), opener)
        return _marked(reading.guarded(batches), file, self.state, self.options)


@dataclass(frozen=True)
class Bundle:
    """Files that are one document each."""

    files: tuple[SourceFile, ...]
    options: ReadOptions

    def read(self, opener: Opener = open_file) -> Iterator[Batch]:
        batch, size = Batch("file"), 0
        for file in self.files:
            if size >= self.options.batch_size:
                yield batch
                batch, size = Batch("file"), 0
            batch.bytes_read += file.size
            try:
                text = document_text(_content(file, opener), file.format or "text", self.options)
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
class Members:
    """Files of one archive, which is opened once for them all."""

    files: tuple[SourceFile, ...]
    options: ReadOptions

    def read(self) -> Iterator[Batch]:
        from collodb.sources.archives import Archive

        first, total = self.files[0], 0
        try:
            with open_file(first) as stream, closing(Archive(stream, first.path)) as archive:
                stored = Path(first.path).stat().st_size
                for batch in self._batches(stream, lambda file: archive.open(file.member)):
                    # Members that are compressed themselves hide their size from the listing.
                    total += sum(map(len, batch.texts))
                    limits.check_expansion(stored, total)
                    yield batch
        except Unreadable as fault:
            bad = [Reading(file.source, self.options).reject(fault) for file in self.files]
            yield Batch("file", bad=bad)

    def _batches(self, stream: IO[bytes], opener: Opener) -> Iterator[Batch]:
        for are_documents, run in groupby(self.files, is_document):
            if are_documents:
                yield from Bundle(tuple(run), self.options).read(opener)
            else:
                for file in run:
                    options = replace(self.options, growing=False)  # Nothing grows in an archive.
                    yield from WholeFile(file, options, member_state(file, stream)).read(opener)


@dataclass(frozen=True)
class LineRange:
    """Whole lines of a file. What `start` does not know of its layout is found here."""

    file: SourceFile
    options: ReadOptions
    start: Position
    end: int
    state: State | None = None
    """For the last range of a file: its bookmark, but for the layout."""

    def read(self) -> Iterator[Batch]:
        reading = Reading(self.file.source, self.options)
        batches = _opened(self.file, lambda stream: self._batches(stream, reading))
        return _accounted(reading.guarded(batches), self.end - self.start.offset)

    def _batches(self, stream: IO[bytes], reading: Reading) -> Iterator[Batch]:
        start, kind = self.start, self.file.format or "lines"
        stream.seek(max(start.offset - 1, 0))
        joint = stream.read(2) if start.offset else b"\n"
        is_aligned = b"\n" in joint or b"\r" in joint or start.offset == self.end
        if not is_aligned or stream.seek(0, io.SEEK_END) < self.end:
            raise SourceError(f"{self.file.source} changed while it was read. Ingest it again.")
        stream.seek(start.offset)
        blocks = read_blocks(Meter(stream, self.end - start.offset), self.options, start.line)
        is_cut = self.state and self.end < self.state.size  # perhaps inside a quoted cell
        options = replace(self.options, growing=True) if is_cut else self.options
        table = Table(DELIMITERS.get(kind, ""), options, start.header)
        rows = (
            table.rows(blocks) if kind in DELIMITERS else LINE_READERS[kind](blocks, self.options)
        )
        rows, fields = until_fault(rows), start.fields
        if fields is None:
            sample = sample_rows(rows, reading)
            fields = sample.fields if sample.has_text or sample.fields.text else None
            batches = read_sampled(sample, rows, reading, needs_text=not start.offset)
        else:
            batches = batch_rows(rows, fields, reading)
        for batch, is_last in _to_the_last(batches):
            if is_last and self.state:
                batch.waits = table.is_unfinished or bool(is_cut)
                position = self.state.position._replace(fields=fields, header=table.header)
                if not (start.offset or batch.texts or fields):  # A header may be only a title.
                    position = Position()
                state = self.state._replace(position=position)
                if not table.is_unfinished:
                    batch.bookmark = bookmark(self.file, state, batch, self.options)
            yield batch


@dataclass(frozen=True)
class RowGroups:
    """Consecutive row groups of a Parquet file."""

    file: SourceFile
    options: ReadOptions
    fields: Fields
    groups: range
    first_row: int
    size: int
    state: State | None = None

    def read(self) -> Iterator[Batch]:
        from collodb.sources.columnar import parquet_rows

        reading = Reading(self.file.source, self.options, unit="row", is_frame=True)
        rows = _opened(self.file, lambda stream: parquet_rows(stream, self.groups, self.first_row))
        batches = _accounted(batch_rows(until_fault(rows), self.fields, reading), self.size)
        return _marked(batches, self.file, self.state, self.options)


def _opened(
    file: SourceFile, read: Callable[[IO[bytes]], Iterator[T]], opener: Opener = open_file
) -> Iterator[T]:
    with opener(file) as stream:
        yield from read(stream)


def _marked(
    batches: Iterator[Batch], file: SourceFile, state: State | None, options: ReadOptions
) -> Iterator[Batch]:
    """Give the last batch a bookmark, unless part of the file could not be read."""
    if state is None:
        yield from batches
        return
    is_whole = True
    for batch, is_last in _to_the_last(batches):
        is_whole = is_whole and not batch.bad
        if is_last and is_whole and batch.origin == "row":
            batch.bookmark = bookmark(file, state, batch, options)
        yield batch


def _to_the_last(batches: Iterator[Batch]) -> Iterator[tuple[Batch, bool]]:
    """Each batch, and whether it is the last. There is always one."""
    batch = next(batches, Batch("row"))
    for following in batches:
        yield batch, False
        batch = following
    yield batch, True


def _accounted(batches: Iterator[Batch], size: int) -> Iterator[Batch]:
    for batch in batches:
        batch.bytes_read, size = size, 0
        yield batch


def _content(file: SourceFile, opener: Opener) -> bytes:
    with opener(file) as stream:
        if is_compressed(file.source):
            return read_all(decompress(Meter(stream)))
        limits.check_size(file.size)
        return stream.read()
