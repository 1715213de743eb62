"""Batches from a stream of bytes, in any format: a whole file, a pipe, or standard input."""

import io
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from collodb.sources.batch import Batch, ReadOptions
from collodb.sources.decoding import (
    Meter,
    decompress,
    peek_text,
    read_all,
    read_blocks,
    read_lines,
    with_mark,
)
from collodb.sources.delimited import DELIMITERS, Table
from collodb.sources.documents import document_text
from collodb.sources.formats import DOCUMENT_FORMATS, check_options, format_of
from collodb.sources.headers import names_text
from collodb.sources.limits import Unreadable
from collodb.sources.lines import LINE_READERS
from collodb.sources.pacing import paced
from collodb.sources.rows import Reading, Row, read_rows
from collodb.sources.treebanks import treebank_rows
from collodb.sources.vertical import vertical_rows

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_JSON_OBJECT = re.compile(rf"\{{[ \t]*({_STRING}\s*:|\}}[ \t\r]*\n)")
_JSON_ARRAY = re.compile(r"\s*\[\s*\{")
_JSON_ACROSS_LINES = re.compile(
    rf'(\[\s*)?\{{\s*{_STRING}\s*:|\[\s*(\]\s*\Z|{_STRING}\s*(,\s*"|\]\s*\Z))'
)
_TOKEN_SIGNS = {
    "conllu": r"#\s*(global\.columns|sent_id)\s*=|# newdoc\b"
    r"|(#.*\n\s*)*+1(-\d)?(\t[^\t\n]+){9}\r?$",
    "vertical": r"(<[^>\n]+>\s*\n)++([^<\s]+\t\S|([^<\s]+\r?\n){2,}+<(/s|g/)>)",
}
_SIGNS = {
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\r?\n\d+:\d\d:\d\d[,.]\d+ +-->",
    "html": r"(?is)(<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
    r"<(!doctype html|html|head|body|meta|article|div|h1|p)[\s>]",
    "xml": r"<\?xml\s|<TEI[\s>]",
}
"""How the formats open that could be taken for prose."""
_HEADER = re.compile(r'[\w" .-]{0,40}([,;\t|])([\w" .-]{0,40}\1)*[\w" .-]{0,40}(?=\r?\n)')
_MAGIC = {b"%PDF-": "pdf", b"PAR1\x15": "parquet"}


def read_stdin(options: ReadOptions) -> Iterator[Batch]:
    check_options(options)
    reading = Reading("stdin", options, "stream")
    # Without the buffer, a read gives what has arrived, and holds no lock at exit.
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    return read_stream(stream, format_of("", options), reading)


def read_stream(stream: IO[bytes], kind: str | None, reading: Reading) -> Iterator[Batch]:
    """Read a source from start to end. Without `kind`, its opening tells the format."""
    meter = Meter(stream)
    reported = 0
    for batch in reading.guarded(_batches(stream, meter, kind, reading)):
        batch.bytes_read, reported = meter.count - reported, meter.count
        yield batch


def _batches(
    stored: IO[bytes], meter: Meter, kind: str | None, reading: Reading
) -> Iterator[Batch]:
    if kind == "parquet" and stored.seekable() and _is_parquet(stored):
        from collodb.sources.columnar import parquet_rows

        meter.count = stored.seek(0, io.SEEK_END)
        yield from read_rows(parquet_rows(stored), replace(reading, unit="row", is_frame=True))
        return
    stream = decompress(meter)
    head = stream.peek()
    options = with_mark(head, reading.options)
    if kind is None and head.startswith(b"PK\x03\x04"):
        raise Unreadable(
            "it is a zip archive, or an Office or EPUB file. "
            "Read it from a file with the right suffix, or give --input-format."
        )
    if kind is None:
        kind = _MAGIC.get(head[:5]) or sniff(peek_text(stream, options), options)
    elif kind == "jsonl" and opens_array(peek_text(stream, options)):
        kind = "json"
    if kind in DOCUMENT_FORMATS:
        yield _document(document_text(read_all(stream), kind, options), reading)
        return
    seconds = options.commit_every if reading.origin == "stream" else None
    rows = _rows(stream, kind, options, bool(seconds))
    unit = "row" if kind in ("parquet", "xlsx") else "line"
    if seconds:
        rows = paced(rows, seconds, stops_at_fault=not options.skip_bad)
    for batch in read_rows(rows, replace(reading, unit=unit, is_frame=kind == "parquet")):
        if batch.lines == [0] and batch.origin == "row":  # It marks no documents, so it is one.
            batch.origin, batch.ids = "file", [reading.source]
        batch.may_have_markup |= kind == "json"
        yield batch


def _is_parquet(stream: IO[bytes]) -> bool:
    magic = stream.read(4)
    stream.seek(-len(magic), io.SEEK_CUR)
    return magic == b"PAR1"


def opens_array(head: str) -> bool:
    return bool(_JSON_ARRAY.match(head))


def sniff(head: str, options: ReadOptions) -> str:
    """The format of a text that has no name to tell it."""
    if _JSON_OBJECT.match(head):
        return "jsonl"
    for kind, sign in (_TOKEN_SIGNS | ({} if options.lines else _SIGNS)).items():
        if re.match(sign, head, re.MULTILINE):
            return kind
    if options.lines:
        return "lines"
    if _JSON_ACROSS_LINES.match(head):
        return "json"
    # A sentence has a space after each comma, and a header has none.
    header = None if ", " in head.partition("\n")[0] else _HEADER.match(head)
    if header and names_text(header[0].replace('"', "").split(header[1]), options):
        return "tsv" if header[1] == "\t" else "csv"
    return "text"


def _document(text: str, reading: Reading) -> Batch:
    if reading.origin == "row":
        return Batch("file", [reading.source], [text], [b"{}"], [reading.source], [0])
    if not text.strip():
        return Batch("stream")
    return Batch("stream", [None], [text], [b"{}"], [reading.source], [1])


def _rows(stream: IO[bytes], kind: str, options: ReadOptions, is_live: bool) -> Iterator[Row]:
    if kind in LINE_READERS:
        return LINE_READERS[kind](read_blocks(stream, options), options)
    if kind in DELIMITERS:
        return Table(DELIMITERS[kind], options).rows(read_blocks(stream, options), is_live)
    if kind == "conllu":
        return treebank_rows(read_lines(stream, options), options)
    if kind == "vertical":
        return vertical_rows(read_lines(stream, options), options)
    if kind == "json":
        from collodb.sources.json_values import json_value_rows

        return json_value_rows(stream, options)
    if kind == "xlsx":
        from collodb.sources.workbooks import workbook_rows

        return workbook_rows(stream.read(), options)
    from collodb.sources.columnar import parquet_rows

    return parquet_rows(io.BytesIO(stream.read()))
