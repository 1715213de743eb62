"""Batches of documents, made ready to be identified and counted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest, xxh3_128_digest

from collodb.derived.workers import Task
from collodb.ingestion.identity import PARSE
from collodb.sources.batch import Batch
from collodb.sources.markup import plain_field
from collodb.text import given
from collodb.text.texts import Ints, Texts

if TYPE_CHECKING:
    from collodb.text.encoding import Encoded
    from collodb.text.tokenizer import Tokenizer

ROW_WEIGHT = 150
"""The bytes of text that cost as much memory as one document's id, digests and metadata."""


@dataclass(frozen=True)
class Header:
    """All that the coordinator needs to know of a batch: no text, and no words."""

    documents: pa.Table
    batch: Batch
    """Without its lists of ids, texts and the like."""
    weight: int


def encode_some(texts: Texts, chosen: Ints | None, tokenizer: Tokenizer) -> Encoded:
    from collodb.text.encoding import encode  # an ingest that skips everything never needs it

    return encode(texts if chosen is None else texts.only(chosen), tokenizer)


@dataclass
class Arrival:
    header: Header
    content: Any
    """What `encoder` takes, or a task that gives it."""
    encoder: Callable[[Any, Ints | None, Tokenizer], Encoded] = encode_some
    encoded: Task | None = None
    """The encoding of all the texts, if it was begun before knowing which of them are new."""


def prepare(batch: Batch, keep_markup: bool = False) -> tuple[Header, Texts]:
    # A digest is of the text as it came, so that no change in how it is read makes it look new.
    raw = [(text if isinstance(text, str) else given.write(text)).encode() for text in batch.texts]
    text_digests = list(map(xxh3_128_digest, raw))
    strips = batch.may_have_markup and not keep_markup
    texts = [
        text if not isinstance(text, str) else _plain(text, data) if strips else data
        for text, data in zip(batch.texts, raw, strict=True)
    ]
    digests = map(xxh3_64_intdigest, map(bytes.__add__, text_digests, batch.metadata))
    documents = pa.table(
        {
            "origin": pa.repeat(batch.origin, len(texts)),
            "id": pa.array(batch.ids, pa.string()),
            "source": pa.array(batch.sources, pa.string()),
            "line": pa.array(batch.lines, pa.int64()),
            "metadata": pa.array(batch.metadata, pa.string()),
            "digest": np.fromiter(digests, np.uint64, len(texts)),
            "text_digest": pa.array(text_digests, pa.binary()),
            "stamp": _parses(batch),
            "is_empty": pa.array([not text or text.isspace() for text in raw], pa.bool_()),
        }
    )
    joined = Texts.of(texts)
    weight = len(joined.data) + ROW_WEIGHT * len(texts) + documents["metadata"].nbytes
    bare = replace(batch, ids=[], texts=[], metadata=[], sources=[], lines=[])
    return Header(documents, bare, weight), joined


def _parses(batch: Batch) -> pa.StringArray:
    if list not in map(type, batch.texts):
        return pa.nulls(len(batch.texts), pa.string())
    links = (
        [] if isinstance(text, str) else [token[4:] for tokens in text for token in tokens]
        for text in batch.texts
    )
    stamps = (
        PARSE + xxh3_64_hexdigest(repr(own).encode()) if any(map(any, own)) else None
        for own in links
    )
    return pa.array(stamps, pa.string())


def _plain(text: str, data: bytes) -> bytes:
    plain = plain_field(text)
    return data if plain is text else plain.encode()


def arrive(batches: Iterable[Batch], keep_markup: bool = False) -> Iterator[Arrival]:
    for batch in batches:
        yield Arrival(*prepare(batch, keep_markup))
