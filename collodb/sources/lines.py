"""Rows from the formats that hold one a line: JSON lines and plain text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec

from collodb.sources.batch import ReadOptions
from collodb.sources.decoding import Blocks, Lines, count_lines, decode_line, split_lines
from collodb.sources.limits import Unreadable, too_deep
from collodb.sources.rows import Row
from collodb.sources.values import plain

_DECODER = msgspec.json.Decoder(dict)
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_REFUSED = (ValueError, RecursionError, msgspec.DecodeError)


def text_rows(blocks: Blocks, options: ReadOptions) -> Iterator[Row]:
    for number, line in split_lines(blocks):
        if options.growing and not line.endswith(b"\n"):
            return
        try:
            text = decode_line(line, number, options)
        except Unreadable as fault:
            yield number, fault
        else:
            if not text.isspace():
                yield number, text.removesuffix("\n")


def json_rows(blocks: Blocks, options: ReadOptions) -> Iterator[Row]:
    return chain.from_iterable(_json_block(number, block, options) for number, block in blocks)


def is_cut_short(line: bytes) -> bool:
    """Whether a line is the beginning of a row, as against a whole or a malformed one."""
    bare = _STRING.sub(b"", line).lstrip()
    return bare.startswith(b"{") and bare.count(b"{") > bare.count(b"}")


def _json_block(number: int, block: bytes, options: ReadOptions) -> Iterator[Row]:
    with suppress(*_REFUSED):
        rows = _DECODER.decode_lines(block)
        if len(rows) == count_lines(block):  # Otherwise some lines are blank, or not one row.
            return enumerate(rows, number)
    return _json_lines(split_lines(iter([(number, block)])), options)


def _json_lines(lines: Lines, options: ReadOptions) -> Iterator[Row]:
    for number, line in lines:
        try:
            row = _DECODER.decode(line)
        except _REFUSED:
            row = _unusual_row(line, number, options)
            is_unfinished = options.growing and not line.endswith(b"\n")
            if row is None or (is_unfinished and isinstance(row, Unreadable)):
                continue
        yield number, row


def _unusual_row(line: bytes, number: int, options: ReadOptions) -> Any:
    """What the strict parser refuses: blanks, the NaN that Python writes, halves of emoji."""
    try:
        text = decode_line(line, number, options).removeprefix("\ufeff")
        if not text.strip():
            return None
        row = plain(json.loads(text, strict=False))
    except Unreadable as fault:
        return fault
    except RecursionError:
        return too_deep()
    except json.JSONDecodeError as error:
        remedy = "Repair the line."
        if number == 1 and text.strip()[0] in "[{" and error.pos >= len(text.rstrip()):
            remedy = "Repair the line, or give --input-format json if values span lines."
        cause = error.msg.removesuffix(" at")
        return Unreadable(f"it is not valid JSON ({cause} at column {error.pos + 1}). {remedy}")
    except ValueError:
        return Unreadable("it holds a number of thousands of digits. Put that in quotes.")
    if isinstance(row, dict):
        return row
    return Unreadable(
        'it is not a JSON object. Write each line as {"text": ...}, '
        "or give --input-format json for an array."
    )


LINE_READERS = {"jsonl": json_rows, "lines": text_rows}
