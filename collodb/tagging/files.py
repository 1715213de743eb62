"""Files and standard input through a `Tagger`, line for line."""

import codecs
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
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
_OPTIONS = ReadOptions(lines=True)

Job = Callable[[], bytes]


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
    rows, slots, texts = [], [], []
    for line, content in enumerate(block.split(b"\n"), first):
        try:
            row, found = _opened(content, fields)
        except (ValueError, RecursionError):
            if not content.strip():
                continue
            row, found = _opened(_repaired(content, line), fields)
        if not found and line == 1:
            raise Unreadable(
                f"it has no field {fields[0]!r}. Give --text-field one of: {', '.join(row)}.", line
            )
        rows.append(row)
        for holder, key, value in found:
            if isinstance(value, str):
                slots.append((holder, key))
                texts.append(value)
    for (holder, key), text in zip(slots, taggers(texts).join(texts), strict=True):
        holder[key] = text
    return msgspec.json.Encoder().encode_lines(rows)


def _opened(content: bytes, fields: Sequence[str]) -> tuple[dict[str, Any], list[Any]]:
    """A row, and the holder, key and value of each of the fields that it has."""
    row = _OBJECT.decode(content)
    slots = [slot for field in fields if (slot := _slot(row, field))]
    return row, [(holder, key, msgspec.json.decode(holder[key])) for holder, key in slots]


def _repaired(content: bytes, line: int) -> bytes:
    """A line that only `ingest`'s lenient reader takes, as strict JSON."""
    _, row = next(json_rows(iter([(line, content)]), _OPTIONS), (line, {}))
    if isinstance(row, Unreadable):
        raise Unreadable(f"{row} To tag it as it stands, give --input-format text.", line)
    return msgspec.json.encode(row)


def _slot(row: dict[str, Any], field: str) -> tuple[dict[str, Any], str] | None:
    """The object that holds a field, and its key there. A dot leads into an inner object."""
    if field in row:
        return row, field
    outer, _, inner = field.partition(".")
    if isinstance(row.get(outer), msgspec.Raw) and bytes(row[outer]).startswith(b"{"):
        row[outer] = _OBJECT.decode(row[outer])
    return _slot(row[outer], inner) if isinstance(row.get(outer), dict) else None
