"""Rows from the formats that hold one a line: JSON lines and plain text."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from collodb.sources.batch import ReadOptions
from collodb.sources.decoding import Lines, decode_line
from collodb.sources.limits import Unreadable, too_deep
from collodb.sources.rows import Row
from collodb.sources.values import plain


def text_rows(lines: Lines, options: ReadOptions) -> Iterator[Row]:
    for number, line in lines:
        if options.growing and not line.endswith(b"\n"):
            return
        try:
            text = decode_line(line, number, options)
        except Unreadable as fault:
            yield number, fault
        else:
            if not text.isspace():
                yield number, text.removesuffix("\n")


def json_rows(lines: Lines, options: ReadOptions) -> Iterator[Row]:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in lines:
        try:
            row = decode(line)
        except (ValueError, RecursionError, msgspec.DecodeError):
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
