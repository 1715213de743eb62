"""The rows that format 1 took from a file, and that today's readers cut differently."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from collodb.ingestion.arrivals import prepare
from collodb.ingestion.identity import INHERITED
from collodb.sources.batch import Batch, ReadOptions, SourceFile
from collodb.sources.markup import plain_field
from collodb.sources.splits import plan
from collodb.storage.session import Session


def misread(
    session: Session, files: Sequence[SourceFile], options: ReadOptions, id_prefix: str
) -> set[int]:
    """The `doc`s that the first reading of these files since an upgrade supersedes.

    A file must be older than the document, and still hold its text. Its age alone would not do,
    as an older file may have been moved or mounted in its place.
    """
    by_source = {file.source: file for file in files}
    times = [Path(file.path).stat().st_mtime_ns // 1000 for file in by_source.values()]
    named = pa.table({"source": list(by_source), "modified": times})
    with session.reading():
        held = session.table(
            "ingestion/inherited", files=named, stamp=INHERITED, id_prefix=id_prefix
        )
    found: set[int] = set()
    for source, docs, digests in zip(*held.columns, strict=True):
        file = by_source[source.as_py()]
        unmatched = set(digests.as_py())
        for batch in _batches(file, options):
            unmatched.difference_update(prepare(batch, True)[0].documents["digest"].to_pylist())
        if unmatched:
            pairs = zip(docs.as_py(), digests.as_py(), strict=True)
            chosen = [doc for doc, digest in pairs if digest in unmatched]
            with session.reading():
                documents = session.rows("ingestion/inherited_texts", docs=chosen)
            found |= _still_held(documents, _batches(file, options))
    return found


def _batches(file: SourceFile, options: ReadOptions) -> Iterator[Batch]:
    return (batch for split in plan([file], options) for batch in split.read())


def _still_held(documents: list[dict[str, Any]], batches: Iterator[Batch]) -> set[int]:
    cells = {row["doc"]: _cells(row["text"]) for row in documents}
    missing = set().union(*cells.values())
    text_fields: set[str] = set()
    for batch in batches:
        text_fields.update(*({name, name.partition(".")[0]} for name in batch.text_fields))
        for value in _values([batch.ids, batch.texts, *map(msgspec.json.decode, batch.metadata)]):
            missing -= _cells(value) | _cells(plain_field(value))
    return {
        row["doc"]
        for row in documents
        # One that has today's text among its fields was read for another field, on purpose.
        if text_fields.isdisjoint(msgspec.json.decode(row["metadata"]))
        and cells[row["doc"]]
        and missing.isdisjoint(cells[row["doc"]])
    }


def _cells(text: str) -> set[str]:
    """The letters of each line and cell, which are the same however quotes are read."""
    return set(re.sub(r"[^\w\t\n]+", "", text).split())


def _values(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    elif value is not None:
        yield str(value)
