"""From stored bytes to text and lines: decompression, encoding and line ends."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np

from collodb.sources import limits
from collodb.sources.batch import ReadOptions
from collodb.sources.formats import is_utf8
from collodb.sources.limits import Unreadable

BLOCK_SIZE = 1 << 18
"""Small enough to stay in the processor's cache between reading and parsing."""

Lines = Iterator[tuple[int, bytes]]
"""Numbered lines of UTF-8, each ending in a line feed unless the input stops short of one."""

Blocks = Lines
"""Runs of such lines, each with the number of its first."""

_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_COMPRESSION_MARKS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


class Meter(io.RawIOBase):
    """Counts the bytes read from a stream, which a pipe cannot tell, and stops at `limit`."""

    def __init__(self, stream: Any, limit: int | None = None) -> None:
        self.stream = stream
        self.limit = limit
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer)[: None if self.limit is None else self.limit - self.count]
        size = self._read(view)
        # A pipe gives what it has. The first read tells the format, so it waits for a line.
        while not self.count and 0 < size < len(view) and b"\n" not in bytes(view[:size]):
            if not (more := self._read(view[size:])):
                break
            size += more
        self.count += size
        return size

    def _read(self, view: memoryview) -> int:
        return getattr(self.stream, "readinto1", self.stream.readinto)(view)


class _Inflated(Meter):
    def __init__(self, packed: Meter, content: io.BufferedReader) -> None:
        from xopen import xopen

        super().__init__(xopen(content, "rb", threads=0))
        self.packed = packed

    def _read(self, view: memoryview) -> int:
        try:
            size: int = self.stream.readinto(view)
        except MemoryError:
            raise
        except Exception as error:  # Each codec has exceptions of its own, with no common base.
            raise Unreadable(f"it is damaged or cut short ({error}). Fetch it again.") from error
        limits.check_expansion(self.packed.count, self.count + size)
        return size


def decompress(stream: Meter) -> io.BufferedReader:
    """The stream's content, decompressed if it is gzip, bzip2, xz or zstd."""
    content: io.BufferedReader = io.BufferedReader(stream, BLOCK_SIZE)
    if not content.peek().startswith(_COMPRESSION_MARKS):
        return content
    return io.BufferedReader(_Inflated(stream, content), BLOCK_SIZE)


def is_plain(head: bytes) -> bool:
    """Whether a file that opens so has its lines as they are: not compressed, and not wide."""
    return not head.startswith((*_COMPRESSION_MARKS, *_WIDE_MARKS))


def with_mark(head: bytes, options: ReadOptions) -> ReadOptions:
    """The options, with the encoding that a byte-order mark names in place of any other."""
    marks = {codecs.BOM_UTF8: "utf-8", **_WIDE_MARKS}
    named = next((name for mark, name in marks.items() if head.startswith(mark)), None)
    return replace(options, encoding=named) if named else options


def read_all(stream: IO[bytes]) -> bytes:
    """A whole document, refused as soon as it passes the limit."""
    content = stream.read(limits.MAX_DOCUMENT + 1)
    limits.check_size(len(content))
    return content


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
    options = with_mark(content, options)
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


def read_lines(stream: Any, options: ReadOptions, first: int = 1) -> Lines:
    return split_lines(read_blocks(stream, options, first))


def split_lines(blocks: Blocks) -> Lines:
    """A long run of blank lines comes as one, so that it costs no time."""
    for number, block in blocks:
        if block.isspace():
            yield number, block
        else:
            yield from enumerate(io.BytesIO(block).readlines(), number)


def count_lines(block: bytes) -> int:
    """NumPy counts several times as fast as `bytes.count`, and lets other threads run."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def read_blocks(stream: Any, options: ReadOptions, first: int = 1) -> Blocks:
    number = first
    try:
        for block in map(_tidy, whole_lines(stream, options)):
            if number == 1:
                refuse_binary(block[:4096].decode("latin-1"))
            yield number, block
            number += count_lines(block)
    except Unreadable as fault:
        fault.line = fault.line or number
        raise


def whole_lines(stream: Any, options: ReadOptions) -> Iterator[bytes]:
    """Runs of lines in UTF-8, as soon as they have arrived, with their line ends untouched."""
    held = bytearray()
    try:
        for piece in _utf8(stream, options):
            # A carriage return at the very end may be the first half of a line end.
            if cut := piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1:
                block = b"".join((held, memoryview(piece)[:cut]))
                held.clear()
                yield block
            held += piece[cut:]
            limits.check_size(len(held))
    except UnicodeError:
        raise undecodable(options, 0) from None
    if held:
        yield bytes(held)


def _tidy(block: bytes) -> bytes:
    block = block.removeprefix(codecs.BOM_UTF8)
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def _utf8(stream: Any, options: ReadOptions) -> Iterator[bytes]:
    """Undecodable bytes stay invalid, and fail only their own row."""
    pieces = iter(partial(getattr(stream, "read1", stream.read), BLOCK_SIZE), b"")
    if is_utf8(options):
        return pieces
    texts = codecs.iterdecode(pieces, options.encoding or "", "surrogateescape")
    return (text.encode("utf-8", "surrogatepass") for text in texts)
