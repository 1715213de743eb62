"""Files and standard input through a `Tagger`, line for line."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from collodb.derived.workers import Workers
from collodb.errors import SourceError, UsageError
from collodb.terms.tagging import Tagger

BLOCK = 8 << 20
_JSON_OBJECT = re.compile(rb'\s*\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_BOM = "\ufeff".encode()


def tagged(
    tagger: Tagger, paths: Sequence[str], input_format: str | None, output: Path | None
) -> Iterator[bytes]:
    """The tagged content of each file in turn, "-" being stdin, to be written to `output`."""
    for path in (Path(path) for path in paths if path != "-"):
        if path.is_dir() or not path.exists():
            raise SourceError(f"{path} is no file. Give text or JSON-lines files, or - for stdin.")
        if output and output.is_file() and output.samefile(path):
            raise UsageError(f"{output} is also being read. Choose another --output.")
    return _stream(tagger, paths, input_format)


def _stream(tagger: Tagger, paths: Sequence[str], input_format: str | None) -> Iterator[bytes]:
    from xopen import xopen

    workers = Workers()
    try:
        for nth, path in enumerate(paths, 1):
            if path == "-":
                # Without reading ahead, a line that comes down a pipe is answered at once.
                jobs = _jobs(tagger, sys.stdin.buffer.read1, "stdin", input_format)  # type: ignore[union-attr]
                blocks: Iterator[bytes] = (job() for job in jobs)
                yield from _ended(blocks, nth < len(paths))
            else:
                with xopen(path, "rb", threads=0) as stream:
                    jobs = _jobs(tagger, stream.read, path, input_format)
                    yield from _ended(workers.results(map(workers.submit, jobs)), nth < len(paths))
    except EOFError as error:
        raise SourceError(f"{path} is cut short: {error}. Compress it again.") from error
    finally:
        workers.stop()


def _ended(blocks: Iterator[bytes], more: bool) -> Iterator[bytes]:
    """Keep a file's last line apart from the next file's first."""
    block = b"\n"
    for block in blocks:
        yield block
    if more and not block.endswith(b"\n"):
        yield b"\n"


def _jobs(tagger: Tagger, read: Any, name: str, input_format: str | None) -> Iterator[Any]:
    blocks = _whole_lines(read)
    first = next(blocks, b"").removeprefix(_BOM)
    is_json = input_format == "jsonl" if input_format else _JSON_OBJECT.match(first)
    line = 1
    for block in chain([first], blocks):
        yield partial(_json if is_json else _text, tagger, block, name, line)
        line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def _whole_lines(read: Any) -> Iterator[bytes]:
    held: list[bytes] = []
    while piece := read(BLOCK):
        end = piece.rfind(b"\n") + 1
        if end:
            yield b"".join([*held, piece[:end]])
            held = []
        held.append(piece[end:])
    if rest := b"".join(held):
        yield rest


def _text(tagger: Tagger, block: bytes, name: str, line: int) -> bytes:
    try:
        block.decode()
    except UnicodeDecodeError as error:
        line += block.count(b"\n", 0, error.start)
        raise SourceError(f"{name}, line {line} is not UTF-8 text. Convert it first.") from error
    return b"\n".join(tagger.join(block.split(b"\n")))


def _json(tagger: Tagger, block: bytes, name: str, first: int) -> bytes:
    """Other fields pass through unparsed, so that no number is rounded."""
    rows, slots, texts = [], [], []
    for line, content in enumerate(block.split(b"\n"), first):
        if not content.strip():
            continue
        try:
            rows.append(row := _object(content))
            found = [slot for field in tagger.text_fields if (slot := _slot(row, field))]
            values = [_value(holder[key]) for holder, key in found]
        except (ValueError, RecursionError) as error:
            raise SourceError(
                f"{name}, line {line} is not a JSON object in UTF-8. "
                "Repair it, or give --input-format text."
            ) from error
        if not found and line == 1:
            raise SourceError(
                f"{name}, line 1 has no field {tagger.text_fields[0]!r}. "
                f"Give --text-field one of: {', '.join(row)}."
            )
        for slot, value in zip(found, values, strict=True):
            if isinstance(value, str):
                slots.append(slot)
                texts.append(value.encode(errors="replace"))
    for (holder, key), text in zip(slots, tagger.join(texts), strict=True):
        holder[key] = text.decode()
    return msgspec.json.Encoder().encode_lines(rows)


def _object(content: bytes) -> dict[str, Any]:
    try:
        return _OBJECT.decode(content)
    except msgspec.DecodeError:
        # Python writes NaN, which the strict parser refuses.
        row = json.loads(content)
        if not isinstance(row, dict):
            raise ValueError("not an object") from None
        return {key: msgspec.Raw(json.dumps(value)) for key, value in row.items()}


def _value(raw: msgspec.Raw) -> object:
    try:
        return msgspec.json.decode(raw)
    except msgspec.DecodeError:
        return json.loads(bytes(raw))


def _slot(row: dict[str, Any], field: str) -> tuple[dict[str, Any], str] | None:
    """The object that holds a field, and its key there. A dot leads into an inner object."""
    if field in row:
        return row, field
    outer, _, inner = field.partition(".")
    if isinstance(row.get(outer), msgspec.Raw) and bytes(row[outer]).startswith(b"{"):
        row[outer] = _object(bytes(row[outer]))
    return _slot(row[outer], inner) if isinstance(row.get(outer), dict) else None


def read_phrases(path: str | os.PathLike[str]) -> list[str]:
    """A file of one phrase a line, or the rows that `terms` or `top` wrote, in their order."""
    file = Path(path)
    try:
        if file.suffix == ".parquet":
            from pyarrow.parquet import ParquetFile

            rows = ParquetFile(file).read().to_pylist()
        else:
            lines = [line for line in file.read_text("utf-8-sig").split("\n") if line.strip()]
            if file.suffix in (".csv", ".tsv"):
                import csv

                rows = list(csv.DictReader(lines, delimiter="," if file.suffix == ".csv" else "\t"))
            elif file.suffix == ".json":
                rows = json.loads("".join(lines))
            elif lines and _JSON_OBJECT.match(lines[0].encode()):
                rows = [json.loads(line) for line in lines]
            else:
                return [line.strip() for line in lines if not line.startswith("#")]
        return [str(row["term"] if "term" in row else row["ngram"]) for row in rows]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SourceError(
            f"Cannot read phrases from {path} ({type(error).__name__}: {error}). "
            "Give one phrase a line, or a file that `terms --output` wrote."
        ) from error
