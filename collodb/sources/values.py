"""From the values in a row to an id, a text and metadata."""

import datetime
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from uuid import UUID

import msgspec

from collodb.sources.batch import Sentences, Token
from collodb.sources.limits import MAX_NESTING, Unreadable, too_deep

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXACT_FLOAT = 2**53
_TRUE = frozenset({"true", "t", "yes", "y", "1", "1.0", "x"})
_FALSE = frozenset({"false", "f", "no", "n", "0", "0.0", "", "null", "none", "nan", "na", "\\n"})
_TIME = re.compile(r"(?!0000)\d{4}-\d\d-\d\d")


def plain(value: Any, depth: int = 0) -> Any:
    """A copy in built-in types, with None for what is missing and no lone surrogates."""
    kind = type(value)
    if kind is str:
        return value if value.isascii() else _encodable(value)
    if value is None or kind in (int, bool, bytes, datetime.date, datetime.datetime):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if depth > MAX_NESTING:
        raise too_deep()
    if kind is dict or isinstance(value, Mapping):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [plain(item, depth + 1) for item in value]
        return Token(*items) if kind is Token else tuple(items) if kind is tuple else items
    if isinstance(value, set | frozenset):
        return sorted((plain(item, depth + 1) for item in value), key=str)
    if isinstance(value, str):
        return _encodable(str.__str__(value))
    return plain(_foreign(value), depth + 1)


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _foreign(value: Any) -> Any:
    """The built-in stand-in for a value from NumPy, pandas, Polars, Arrow or elsewhere."""
    name = type(value).__name__
    if name in ("NAType", "NaTType"):
        return None
    if name == "datetime64":
        return value.astype("datetime64[us]").item()
    if isinstance(value, Decimal):
        if not value.is_finite():
            return None
        return int(value) if value == value.to_integral_value() else str(value)
    for method in ("isoformat", "tolist", "to_list", "as_py"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(value)


encode_metadata = msgspec.json.Encoder(order="sorted", enc_hook=_foreign).encode


def is_true(value: Any) -> bool:
    """A flag as JSON, CSV and databases write it. A time, as in `deleted_at`, is true too."""
    if isinstance(value, str):
        word = value.strip().lower()
        if word not in _TRUE and word not in _FALSE and not _TIME.match(word):
            raise Unreadable(f"its delete field holds {value!r:.40}. Write true or false there.")
        return word not in _FALSE
    if isinstance(value, bytes):
        return any(value)
    return bool(value) and value == value  # NaN is a missing value.


def as_id(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        if abs(value) > _EXACT_FLOAT:
            raise Unreadable(f"the id {value} has lost digits as a number. Store ids as text.")
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, dict) and list(value) == ["$oid"]:  # As MongoDB exports its ids.
        return as_id(value["$oid"])
    if isinstance(value, dict | list | tuple):
        raise Unreadable("its id is a list or an object. Name a plain field with --id-field.")
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, int | UUID):
        return str(value)
    return as_id(_foreign(value))


def as_text(value: Any) -> str | Sentences:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            raise Unreadable("its text is bytes that are not UTF-8. Decode them first.") from None
    if isinstance(value, dict):
        raise Unreadable(
            f"its text is an object, with the fields {', '.join(value)}. "
            "Give --text-field a dotted path to one of them."
        )
    if isinstance(value, list | tuple):
        items = [item for item in value if item is not None]
        are_paragraphs = all(isinstance(item, str) for item in items) and (
            2 * sum(" " in item.strip() for item in items) > len(items)
        )
        return "\n\n".join(items) if are_paragraphs else as_sentences(items)
    return str(value)


def as_sentences(items: list[Any] | tuple[Any, ...]) -> str | Sentences:
    """One list of tokens, or a list of such lists, as sentences. No token at all is no text."""
    sentences = items if all(isinstance(item, list) for item in items) else [items]
    return [[_token(item) for item in sentence] for sentence in sentences if sentence] or ""


def _token(item: Any) -> Token:
    match item:
        case str():
            return Token(item)
        case Token():
            return item
        case tuple((str() as form, str() as tag)):
            return Token(form, tag=tag)
    raise Unreadable(
        f"its list of tokens holds {item!r:.40}. A token is a string or a (word, tag) tuple."
    )


def join_texts(values: list[Any]) -> str | Sentences:
    texts = [text for text in map(as_text, values) if text]
    strings = [text for text in texts if isinstance(text, str)]
    if len(strings) == len(texts):
        return "\n\n".join(strings)
    if strings:
        raise Unreadable("its text fields mix strings and tokens. Give fields of one kind.")
    return [sentence for text in texts if isinstance(text, list) for sentence in text]
