"""Batches from a stream of bytes, in any format: a whole file, a pipe, or standard input."""

import io
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from collodb.sources.batch import Batch, ReadOptions
from collodb.sources.decoding import Meter, decompress, peek_text, read_all, read_lines
from collodb.sources.documents import document_text
from collodb.sources.formats import DOCUMENT_FORMATS, check_options, format_of
from collodb.sources.limits import Unreadable
from collodb.sources.lines import LINE_READERS
from collodb.sources.rows import Reading, Row, read_rows

_JSON_OBJECT = re.compile(r'\{[ \t]*("(?:[^"\\\n]|\\.)*"\s*:|\}[ \t\r]*\n)')
_JSON_ARRAY = re.compile(r"\[\s*\{")
_JSON_ACROSS_LINES = re.compile(r'(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')


def read_stdin(options: ReadOptions) -> Iterator[Batch]:
    check_options(options)
    reading = Reading("stdin", options, "stream")
    return read_stream(sys.stdin.buffer, format_of("", options), reading)


def read_stream(stream: IO[bytes], kind: str | None, reading: Reading) -> Iterator[Batch]:
    """Read a source from start to end. Without `kind`, its opening tells JSON from text."""
    meter = Meter(stream)
    reported = 0
    try:
        for batch in _batches(stream, meter, kind, reading):
            batch.bytes_read, reported = meter.count - reported, meter.count
            yield batch
    except Unreadable as fault:
        yield Batch(reading.origin, bad=[reading.reject(fault)], bytes_read=meter.count - reported)


def _batches(
    stored: IO[bytes], meter: Meter, kind: str | None, reading: Reading
) -> Iterator[Batch]:
    options = reading.options
    if kind == "parquet" and stored.seekable() and _is_parquet(stored):
        from collodb.sources.columnar import parquet_rows

        meter.count = stored.seek(0, io.SEEK_END)
        yield from read_rows(parquet_rows(stored), replace(reading, unit="row"))
        return
    stream = decompress(meter)
    if kind is None:
        kind = _sniff(peek_text(stream, options), options)
    elif kind == "jsonl" and _JSON_ARRAY.match(peek_text(stream, options)):
        kind = "json"
    if kind in DOCUMENT_FORMATS:
        yield _document(document_text(read_all(stream), kind, options), reading)
    elif kind == "conllu":
        from collodb.sources.treebanks import read_treebank

        yield from read_treebank(read_lines(stream, options), reading)
    else:
        unit = "row" if kind in ("parquet", "xlsx") else "line"
        yield from read_rows(_rows(stream, kind, options), replace(reading, unit=unit))


def _is_parquet(stream: IO[bytes]) -> bool:
    magic = stream.read(4)
    stream.seek(-len(magic), io.SEEK_CUR)
    return magic == b"PAR1"


def _sniff(head: str, options: ReadOptions) -> str:
    if _JSON_OBJECT.match(head):
        return "jsonl"
    if options.lines:
        return "lines"
    return "json" if _JSON_ACROSS_LINES.match(head) else "text"


def _document(text: str, reading: Reading) -> Batch:
    if reading.origin == "row":
        return Batch("file", [reading.source], [text], [b"{}"], [reading.source], [0])
    if not text.strip():
        return Batch("stream")
    return Batch("stream", [None], [text], [b"{}"], [reading.source], [1])


def _rows(stream: IO[bytes], kind: str, options: ReadOptions) -> Iterator[Row]:
    if kind in LINE_READERS:
        return LINE_READERS[kind](read_lines(stream, options), options)
    if kind == "json":
        from collodb.sources.json_values import json_value_rows

        return json_value_rows(stream, options)
    if kind == "xlsx":
        from collodb.sources.workbooks import workbook_rows

        return workbook_rows(stream.read(), options)
    if kind == "parquet":
        from collodb.sources.columnar import parquet_rows

        return parquet_rows(io.BytesIO(stream.read()))
    from collodb.sources.delimited import delimited_rows

    return delimited_rows(read_lines(stream, options), "\t" if kind == "tsv" else ",", options)
