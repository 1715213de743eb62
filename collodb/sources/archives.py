"""Zip and tar archives as folders."""

import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from xxhash import xxh3_64_intdigest

from collodb.sources import limits
from collodb.sources.batch import Member
from collodb.sources.decoding import BLOCK_SIZE, Meter, decompress
from collodb.sources.formats import HIDDEN, is_archive, is_seekable
from collodb.sources.limits import Unreadable

_FAULTS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError, KeyError),
)
_NAMES_ARE_UTF8 = 0x800


class Entry(NamedTuple):
    name: str
    """Its path from the outermost archive down."""
    size: int
    member: Member


class _Header(tarfile.TarInfo):
    """tarfile takes a bad header for the end, and the files after it would seem deleted."""

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(tar)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from error


def damaged(kind: str, error: Exception) -> Unreadable:
    cause = str(error).rstrip(".")
    return Unreadable(f"it cannot be read as {kind} ({cause}). Save it again, without a password.")


@contextmanager
def open_package(content: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """The zip archive that a docx, xlsx or EPUB file is."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_expansion(len(content), sum(part.file_size for part in archive.infolist()))
        yield archive
    except _FAULTS as error:
        raise damaged(kind, error) from error


def read_part(package: zipfile.ZipFile, name: str) -> bytes:
    limits.check_size(package.getinfo(name).file_size)
    return package.read(name)


@lru_cache(maxsize=1024)
def entries(path: str, stamp: str) -> list[Entry]:
    """The files in an archive and in those inside it. `stamp` spares a watch listing it again."""
    found: dict[str, Entry] = {}
    total = 0
    try:
        with Path(path).open("rb") as stream:
            stored = stream.seek(0, io.SEEK_END)
            for count, (entry, _) in enumerate(_walk(stream, path, "", ()), 1):
                total += entry.size
                limits.check_expansion(stored, total)
                limits.check_members(count)
                if not is_archive(entry.name):
                    found[entry.name] = entry  # As when unpacking, the last of a name stays.
    except _FAULTS as error:
        raise damaged("an archive", error) from error
    return list(found.values())


@lru_cache(maxsize=16)
def openings(path: str, stamp: str) -> dict[Member, int]:
    """The `opening` of each file in an archive that `entries` has listed."""
    found = {}
    with suppress(*_FAULTS), Path(path).open("rb") as stream:  # Reading it will name the fault.
        for entry, content in _walk(stream, path, "", ()):
            if not is_archive(entry.name):
                found[entry.member] = opening(content())
    return found


def opening(stream: IO[bytes]) -> int:
    """A hash of a file's first block, which tells it from another of its name and size."""
    return xxh3_64_intdigest(stream.read(BLOCK_SIZE))


def _walk(
    stream: IO[bytes], name: str, prefix: str, above: Member
) -> Iterator[tuple[Entry, Callable[[], Any]]]:
    limits.check_depth(len(above) + 1)
    for stored_name, size, place, content in _members(stream, name):
        parts = [part for part in re.split(r"[/\\]", stored_name) if part not in ("", ".", "..")]
        if not parts or any(part.startswith(HIDDEN) or part == "__MACOSX" for part in parts):
            continue
        entry = Entry(prefix + "/".join(parts), size, (*above, (parts[-1], place, size)))
        yield entry, content
        if is_archive(entry.name):
            with _spooled(content()) as inner:
                yield from _walk(inner, entry.name, entry.name + "/", entry.member)


def _members(stream: IO[bytes], name: str) -> Iterator[tuple[str, int, int, Callable[[], Any]]]:
    """The name, size and place of each file, and a way to open it before asking for the next."""
    stream.seek(0)
    if _is_zip(name):
        archive = zipfile.ZipFile(stream)
        for place, info in enumerate(archive.infolist()):
            if not info.is_dir():
                yield _zip_name(info), info.file_size, place, partial(archive.open, info)
        return
    content = decompress(Meter(stream))
    with tarfile.open(None, "r|", content, tarinfo=_Header, errors="backslashreplace") as tar:
        for member in tar:
            if member.isreg() and not member.issparse():
                yield member.name, member.size, member.offset_data, partial(tar.extractfile, member)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS and older Unix tools write UTF-8 names without the flag that says so."""
    try:
        return (
            info.filename
            if info.flag_bits & _NAMES_ARE_UTF8
            else info.filename.encode("cp437").decode()
        )
    except UnicodeError:
        return info.filename


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


@contextmanager
def _spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(64 << 20) as copy:
        shutil.copyfileobj(stream, copy, BLOCK_SIZE)
        yield copy


class Archive:
    """An archive that is open for reading its members in any order."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name
        self._closing = ExitStack()
        self._zip: zipfile.ZipFile | None = None
        self._tar: IO[bytes] | None = None
        self._inner: tuple[int, Archive] | None = None

    def close(self) -> None:
        if self._inner:
            self._inner[1].close()
        self._closing.close()

    @contextmanager
    def open(self, member: Member) -> Iterator[IO[bytes]]:
        try:
            yield self._open(member)
        except _FAULTS as error:
            raise damaged("part of an archive", error) from error

    def _open(self, member: Member) -> IO[bytes]:
        (name, place, size), rest = member[0], member[1:]
        if not rest:
            return self._content(place, size)
        if self._inner is None or self._inner[0] != place:
            if self._inner:
                self._inner[1].close()
            spool = ExitStack()
            inner = Archive(spool.enter_context(_spooled(self._content(place, size))), name)
            inner._closing.push(spool)
            self._inner = place, inner
        return self._inner[1]._open(rest)

    def _content(self, place: int, size: int) -> IO[bytes]:
        if _is_zip(self._name):
            self._zip = self._zip or zipfile.ZipFile(self._stream)
            # The meter hides `seek`, as each step back would unpack the member from its start.
            return io.BufferedReader(Meter(self._zip.open(self._zip.infolist()[place])))
        if self._tar is None:
            self._tar = self._stream
            if not is_seekable(self._name):
                self._stream.seek(0)
                self._tar = self._closing.enter_context(_spooled(decompress(Meter(self._stream))))
        self._tar.seek(place)
        return io.BufferedReader(Meter(self._tar, size))
