"""How far a file has been read, and whether it has only grown since."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
from xxhash import xxh3_128

from collodb.sources.batch import Batch, Bookmark, Fields, Position, ReadOptions, SourceFile
from collodb.sources.decoding import BLOCK_SIZE
from collodb.sources.discovery import settled_stamp
from collodb.sources.fields import dotted


class State(NamedTuple):
    position: Position
    size: int
    """The bytes that `digest` is of. They include a half-written line after the position."""
    digest: str
    stamp: str | None
    """Spares hashing a file that has not been touched."""
    can_grow: bool
    """False for the formats that can only be read from their start."""
    reading: tuple[str | None, ...] = ()
    text_fields: tuple[str, ...] = ()
    id_field: str | None = None


_decode = msgspec.json.Decoder(State).decode


def _reading(file: SourceFile, options: ReadOptions) -> tuple[str | None, ...]:
    """The options, other than fields, that change what a file's rows mean."""
    return file.format, options.encoding, options.delete_field


def bookmark(file: SourceFile, state: State, last: Batch, options: ReadOptions) -> Bookmark:
    fields = state.position.fields or Fields()
    state = state._replace(
        reading=_reading(file, options),
        text_fields=options.text_fields or last.text_fields or tuple(map(dotted, fields.text)),
        id_field=options.id_field or last.id_field or (dotted(fields.id) if fields.id else None),
    )
    return Bookmark(file.source, msgspec.json.encode(state).decode())


def text_fields(states: Iterable[str]) -> frozenset[str]:
    """The fields that some bookmarks' files had their text in."""
    return frozenset(name for state in states for name in _decode(state).text_fields)


def stamp(stream: IO[bytes]) -> str | None:
    return settled_stamp(os.fstat(stream.fileno()))


def resume(file: SourceFile, state: str, options: ReadOptions) -> SourceFile:
    """The file with `start` set, unless it has changed in any way but by growing."""
    held = _decode(state)
    fits = file.size == held.size or (held.can_grow and file.size > held.size)
    if not (fits and _is_read_alike(file, held, options)) or file.is_stream:
        return file
    offset = held.position.offset
    try:
        with open(file.path, "rb") as stream:  # noqa: PTH123
            is_untouched = held.stamp is not None and held.stamp == stamp(stream)
            if file.member:
                is_same = is_untouched or member_state(file, stream).digest == held.digest
                return file._replace(start=held.position) if is_same else file
            if not is_untouched and digest(stream, held.size) != held.digest:
                return file
            stream.seek(max(offset - 1, 0))
            joint = stream.read(2)
    except OSError:
        return file  # Reading it will say what is wrong.
    # A last row that had no line break has changed if anything else came after it.
    if 0 < offset < file.size and b"\n" not in joint and b"\r" not in joint:
        return file
    return file._replace(start=held.position)


def has_grown(file: SourceFile, state: str, options: ReadOptions) -> bool:
    """Whether a file that cannot be resumed, such as a compressed one, still begins as it did."""
    held = _decode(state)
    if file.member or file.size <= held.size or not _is_read_alike(file, held, options):
        return False
    try:
        with Path(file.path).open("rb") as stream:
            return digest(stream, held.size) == held.digest
    except OSError:
        return False


def _is_read_alike(file: SourceFile, held: State, options: ReadOptions) -> bool:
    return (
        held.reading == _reading(file, options)
        and options.text_fields in ((), held.text_fields)
        and options.id_field in (None, held.id_field)
    )


def member_state(file: SourceFile, archive: IO[bytes]) -> State:
    """A file in an archive counts as unchanged for as long as the archive is."""
    status = os.fstat(archive.fileno())
    hashed = _archive_digest(file.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return State(Position(file.size), file.size, hashed, stamp(archive), can_grow=False)


@lru_cache(maxsize=16)
def _archive_digest(path: str, size: int, *times: int) -> str:
    with Path(path).open("rb") as stream:
        return digest(stream, size)


def digest(stream: IO[bytes], size: int) -> str:
    hashed = xxh3_128()
    for block in blocks(stream, size):
        hashed.update(block)
    return hashed.hexdigest()


def blocks(stream: IO[bytes], size: int, step: int = BLOCK_SIZE) -> Iterator[bytes]:
    """The next `size` bytes of a stream, or as many as it has."""
    while size > 0 and (block := stream.read(min(step, size))):
        size -= len(block)
        yield block
