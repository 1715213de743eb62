"""From stored bytes to text and lines: decompression, encoding and line ends."""

import codecs
import io
from collections.abc import Iterator
from typing import IO, Any

from collodb.sources import limits
from collodb.sources.batch import ReadOptions
from collodb.sources.formats import is_utf8
from collodb.sources.limits import Unreadable

BLOCK_SIZE = 1 << 18
"""Small enough to stay in the processor's cache between reading and parsing."""

Lines = Iterator[tuple[int, bytes]]
"""Numbered lines of UTF-8, each ending in a line feed unless the input stops short of one."""


class Meter(io.RawIOBase):
    """Counts the bytes read from a stream, which a pipe cannot tell, and stops at `limit`."""

    def __init__(self, stream: Any, limit: int | None = None) -> None:
        self.stream = stream
        self.limit = limit
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.limit is not None:
            buffer = memoryview(buffer)[: self.limit - self.count]
        size: int = self.stream.readinto(buffer)
        self.count += size
        return size


class _Inflated(Meter):
    def __init__(self, packed: Meter) -> None:
        from xopen import xopen

        super().__init__(xopen(io.BufferedReader(packed), "rb", threads=0))
        self.packed = packed

    def readinto(self, buffer: Any) -> int:
        try:
            size = super().readinto(buffer)
        except MemoryError:
            raise
        except Exception as error:  # Each codec has exceptions of its own, with no common base.
            raise Unreadable(f"it is damaged or cut short ({error}). Fetch it again.") from error
        limits.check_expansion(self.packed.count, self.count)
        return size


def decompress(stream: Meter) -> io.BufferedReader:
    """The stream's content, decompressed if it is gzip, bzip2, xz or zstd."""
    return io.BufferedReader(_Inflated(stream), BLOCK_SIZE)


def read_all(stream: IO[bytes]) -> bytes:
    """A whole document, refused as soon as it passes the limit."""
    content = io.BytesIO()
    while block := stream.read(BLOCK_SIZE):
        content.write(block)
        limits.check_size(content.tell())
    return content.getvalue()


def undecodable(options: ReadOptions, line: int) -> Unreadable:
    return Unreadable(
        f"it is not {options.encoding or 'UTF-8'} text. "
        "Name its encoding with --encoding, such as cp1252 or utf-16.",
        line,
    )


def refuse_binary(head: str) -> None:
    if head.count("\0") > max(1, len(head) // 100):
        raise Unreadable(
            "it is full of NUL bytes, so it is binary or in a wide encoding. "
            "Give --input-format, or --encoding utf-16 if it is text."
        )


def decode(content: bytes, options: ReadOptions) -> str:
    try:
        text = content.decode(options.encoding or "utf-8")
    except UnicodeError as error:
        refuse_binary(content[:4096].decode(options.encoding or "utf-8", "replace"))
        raise undecodable(
            options, content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        ) from None
    refuse_binary(text[:4096])
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_line(line: bytes, number: int, options: ReadOptions) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        raise undecodable(options, number) from None


def peek_text(stream: io.BufferedReader, options: ReadOptions) -> str:
    """The opening of a stream, for telling its format."""
    head = stream.peek(BLOCK_SIZE).decode(options.encoding or "utf-8", "replace")
    return head.removeprefix("\ufeff").lstrip()


def read_lines(stream: IO[bytes], options: ReadOptions, first: int = 1) -> Lines:
    """A long run of blank lines comes as one, so that it costs no time."""
    reader: IO[Any] = stream
    if not is_utf8(options):
        reader = io.TextIOWrapper(stream, options.encoding, "surrogateescape")
    number = first
    while block := _next_block(reader, number, options):
        if number == 1:
            refuse_binary(block[:4096].decode("latin-1"))
        block = block.removeprefix(codecs.BOM_UTF8)
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block.isspace():
            yield number, block
            number += block.count(b"\n")
            continue
        lines = io.BytesIO(block).readlines()
        yield from enumerate(lines, number)
        number += len(lines)


def _next_block(reader: IO[Any], number: int, options: ReadOptions) -> bytes:
    """Whole lines as UTF-8. Undecodable bytes stay invalid, and fail only their own row."""
    pieces: list[bytes] = []
    read = reader.read
    overrun = 0
    try:
        while piece := read(BLOCK_SIZE):
            pieces.append(piece.encode("utf-8", "surrogatepass") if type(piece) is str else piece)
            if pieces[-1].endswith(b"\n"):
                break
            overrun += len(pieces[-1])
            if overrun > limits.MAX_DOCUMENT + BLOCK_SIZE:
                limits.check_size(overrun, number + pieces[0].count(b"\n"))
            read = reader.readline
    except UnicodeError:
        raise undecodable(options, number) from None
    return b"".join(pieces)
