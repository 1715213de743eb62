"""Rows from JSON whose values may span lines: arrays, and objects one after another."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from collodb.sources import limits
from collodb.sources.batch import ReadOptions
from collodb.sources.decoding import BLOCK_SIZE, refuse_binary, undecodable
from collodb.sources.fields import SENTENCE, inner_names, is_objects, most_words, text_names
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Row
from collodb.sources.values import plain

_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_ENVELOPES = ("results", "data", "items", "rows", "records", "documents", "docs", "hits", "value")
_LONGEST_LITERAL = 16


class _Cursor:
    """Feeds the standard parser one value at a time, so that an array need not fit in memory."""

    def __init__(self, stream: IO[bytes], options: ReadOptions) -> None:
        self.reader = io.TextIOWrapper(stream, options.encoding or "utf-8")
        self.options = options
        self.decode = json.JSONDecoder(strict=False).raw_decode
        self.text = ""
        self.position = 0
        self.line = 1

    def _extend(self) -> bool:
        rest = self.text[self.position :]
        limits.check_size(len(rest), self.line)
        try:
            more = self.reader.read(max(BLOCK_SIZE, min(len(rest), limits.MAX_DOCUMENT // 4)))
        except UnicodeError:
            raise undecodable(self.options, 0) from None
        refuse_binary(more[:4096])
        if more:
            self.text, self.position = rest + more, 0
        return bool(more)

    def _move(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while not (match := _NOT_SPACE.search(self.text, self.position)):
            self._move(len(self.text))
            if not self._extend():
                return ""
        self._move(match.start())
        return match[0]

    def skip(self, mark: str) -> bool:
        found = self.peek() == mark
        self.position += found
        return found

    def row(self) -> Row:
        self.peek()
        line = self.line
        while True:
            try:
                value, end = self.decode(self.text, self.position)
            except RecursionError:
                raise limits.too_deep(line) from None
            except json.JSONDecodeError as error:
                near_end = len(self.text) - error.pos < _LONGEST_LITERAL
                if (near_end or error.msg.startswith("Unterminated")) and self._extend():
                    continue
                self._move(error.pos)
                raise self.invalid(error.msg.removesuffix(" at")) from None
            except ValueError:
                raise self.invalid("a number of thousands of digits") from None
            self._move(end)
            return line, value

    def invalid(self, cause: str) -> Unreadable:
        return Unreadable(f"it is not valid JSON from here on ({cause}). Repair it.", self.line)


def json_value_rows(stream: IO[bytes], options: ReadOptions) -> Iterator[Row]:
    cursor = _Cursor(stream, options)
    is_first = True
    while cursor.peek():
        if cursor.skip("["):
            while not cursor.skip("]"):
                yield _checked(*cursor.row())
                if not cursor.skip(",") and cursor.peek() != "]":
                    raise cursor.invalid("Expecting ',' or ']'")
        else:
            line, value = cursor.row()
            is_alone = is_first and not cursor.peek()
            for item in _unwrapped(value, options) if is_alone else [value]:
                yield _checked(line, item)
        is_first = False


def _unwrapped(value: Any, options: ReadOptions) -> list[Any]:
    """The rows inside an envelope such as {"count": 2, "results": [...]}."""
    if not isinstance(value, dict):
        return [value]
    names = {part for name in text_names(options) for part in (name, name.partition(".")[0])}
    lists = {key: item for key, item in value.items() if is_objects(item)}
    beside = {key.lower(): item for key, item in value.items() if key not in lists}
    named = [key for key in lists if names & inner_names(lists[key])]
    found = [key for key in lists if key.lower() in _ENVELOPES] or named or list(lists)
    if len(found) != 1 or names & beside.keys():
        return [value]
    name, rows = found[0], lists[found[0]]
    outer, inner = most_words(beside), most_words(rows)
    if name in named and (options.text_fields or name.lower() in _ENVELOPES):
        return rows
    if outer < SENTENCE and "abstract" not in beside:
        return rows if name in named or name.lower() in _ENVELOPES or outer <= inner else [value]
    # With prose beside it, the list may as well hold a document's authors or references.
    if inner <= outer or (name not in named and "abstract" in beside):
        return [value]
    if name.lower() in _ENVELOPES or inner_names(rows) & set(options.remembered_text_fields):
        return rows
    fields = [key for key, item in (*beside.items(), *rows[0].items()) if most_words(item)]
    raise Unreadable(
        f'it has text both inside "{name}" and beside it. '
        f"Give --text-field one of: {', '.join(fields):.200}."
    )


def _checked(line: int, value: Any) -> Row:
    if not isinstance(value, dict | str):
        return line, Unreadable('it is no object or string. Write each row as {"text": ...}.')
    try:
        return line, plain(value)
    except Unreadable as fault:
        return line, fault
