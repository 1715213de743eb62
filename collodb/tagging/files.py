"""Files and standard input through a `Tagger`, line for line."""

import codecs
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

import msgspec

from collodb.derived.workers import Workers
from collodb.errors import SourceError
from collodb.sources import decoding
from collodb.sources.batch import ReadOptions
from collodb.sources.limits import Unreadable
from collodb.sources.lines import json_rows
from collodb.sources.streams import sniff
from collodb.tagging.tagger import SHORT, Tagger, Taggers

BLOCK = 2 << 20
"""The bytes of a file that make one task."""

_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_VALUE = msgspec.json.Decoder()
_OPTIONS = ReadOptions(lines=True)

Job = Callable[[], bytes]
Row = dict[str, Any]
Slot = tuple[Row, str]


def tagged(
    taggers: Taggers, fields: Sequence[str], paths: Sequence[str], input_format: str | None
) -> Iterator[bytes]:
    """The tagged content of each file in turn, "-" being stdin."""
    for path in (Path(path) for path in paths if path != "-"):
        if path.is_dir() or not path.exists():
            raise SourceError(f"{path} is no file. Give text or JSON-lines files, or - for stdin.")
    return _Run(taggers, fields, input_format).files(paths)


class _Run:
    def __init__(self, taggers: Taggers, fields: Sequence[str], input_format: str | None) -> None:
        self.taggers, self.fields, self.input_format = taggers, fields, input_format
        self.frozen = cache(partial(taggers, None))
        self.has_begun = False

    def files(self, paths: Sequence[str]) -> Iterator[bytes]:
        workers, last = Workers(), b"\n"
        try:
            for path in paths:
                if not last.endswith(b"\n"):
                    yield (last := b"\n")
                with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as raw:
                    jobs = self._jobs(raw)
                    # Without reading ahead, a line that comes down a pipe is answered at once.
                    ahead = workers.results(map(workers.submit, jobs))
                    for last in filter(None, ahead if raw.seekable() else (job() for job in jobs)):
                        yield last
        except Unreadable as fault:
            line = f", line {fault.line}" if fault.line else ""
            raise SourceError(f"{'stdin' if path == '-' else path}{line}: {fault}") from fault
        finally:
            workers.stop()

    def _jobs(self, raw: IO[bytes]) -> Iterator[Job]:
        stream = decoding.decompress(decoding.Meter(raw))
        options = decoding.with_mark(stream.peek(), _OPTIONS)
        kind = self.input_format or sniff(decoding.peek_text(stream, options), options)
        job = partial(_json, self.fields) if kind == "jsonl" else _text
        line = 1
        for block in _gathered(decoding.whole_lines(stream, options), BLOCK * raw.seekable()):
            content = block.removeprefix(codecs.BOM_UTF8) if line == 1 else block
            yield partial(job, self._taggers(len(block)), content, line)
            line += decoding.count_lines(block)

    def _taggers(self, size: int) -> Taggers:
        """A short opening may be all that there is, and then the whole list is never made."""
        is_short, self.has_begun = size <= SHORT and not self.has_begun, True
        if is_short:
            return self.taggers
        frozen: Tagger = self.frozen()
        return lambda _: frozen


def _gathered(blocks: Iterator[bytes], size: int) -> Iterator[bytes]:
    held: list[bytes] = []
    for block in blocks:
        held.append(block)
        if sum(map(len, held)) >= size:
            yield b"".join(held)
            held = []
    if held:
        yield b"".join(held)


def _text(taggers: Taggers, block: bytes, line: int) -> bytes:
    try:
        text = block.decode()
    except UnicodeDecodeError as error:
        line += block.count(b"\n", 0, error.start)
        raise Unreadable("it is not UTF-8 text. Convert it first.", line) from error
    return taggers([text]).lines(text)


def _json(fields: Sequence[str], taggers: Taggers, block: bytes, first: int) -> bytes:
    """Other fields pass through unparsed, so that no number is rounded."""
    try:
        rows, slots, values = _opened(block, fields)
    except (ValueError, RecursionError):
        lines = enumerate(block.split(b"\n"), first)
        rows, slots, values = _opened(b"\n".join(_strict(*line, fields) for line in lines), fields)
    if first == 1 and rows and not any(_slot(rows[0], field) for field in fields):
        raise Unreadable(
            f"it has no field {fields[0]!r}. Give --text-field one of: {', '.join(rows[0])}.", 1
        )
    texts = [value for value in values if isinstance(value, str)]
    holders = (slot for slot, value in zip(slots, values, strict=True) if isinstance(value, str))
    for (holder, key), text in zip(holders, taggers(texts).join(texts), strict=True):
        holder[key] = text
    return msgspec.json.Encoder().encode_lines(rows)


def _opened(lines: bytes, fields: Sequence[str]) -> tuple[list[Row], list[Slot], list[Any]]:
    """The rows, the places in them of the fields that they have, and the values there."""
    rows = _OBJECT.decode_lines(lines)
    slots = [slot for field in fields for row in rows if (slot := _slot(row, field))]
    return rows, slots, [_VALUE.decode(holder[key]) for holder, key in slots]


def _strict(line: int, content: bytes, fields: Sequence[str]) -> bytes:
    """A line as strict JSON, though only `ingest`'s lenient reader may take it."""
    with suppress(ValueError, RecursionError):
        _opened(content, fields)
        return content
    _, row = next(json_rows(iter([(line, content)]), _OPTIONS), (line, {}))
    if isinstance(row, Unreadable):
        raise Unreadable(f"{row} To tag it as it stands, give --input-format text.", line)
    return msgspec.json.encode(row)


def _slot(row: Row, field: str) -> Slot | None:
    """The object that holds a field, and its key there. A dot leads into an inner object."""
    if field in row:
        return row, field
    outer, _, inner = field.partition(".")
    if isinstance(row.get(outer), msgspec.Raw) and bytes(row[outer]).startswith(b"{"):
        row[outer] = _OBJECT.decode(row[outer])
    return _slot(row[outer], inner) if isinstance(row.get(outer), dict) else None
