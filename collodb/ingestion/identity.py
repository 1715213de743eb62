"""The identity rules: what the rows that arrive for one id make of its document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

from collodb.errors import ConflictError, SourceError

STREAMS = ("python", "stdin")
"""The sources that cannot be read again, and so hold a document only until it changes."""


PARSE = "parse:"
"""Begins the stamp of ready-made tokens with heads. Format 1's digests leave those out."""

INHERITED = "format 1"
"""The stamp of a row that is still as format 1 read it from a file."""


def is_file(source: str) -> bool:
    """As against a stream, a database or an upload."""
    return source not in STREAMS and "://" not in source


@dataclass(frozen=True)
class Rules:
    """The options that bear on identity."""

    replace: bool = False
    dedupe: bool = False
    id_prefix: str = ""
    dry_run: bool = False


class Kind(IntEnum):
    TEXT = 0
    GUESS = 1
    """A text from a field that only looks like one, where the index knows another."""
    PATCH = 2
    DELETION = 3


class Row(NamedTuple):
    """An arriving row. `place` counts from the start of its commit."""

    place: int
    kind: int
    is_stale: bool
    """An earlier ingest read it, so it says only that its source still holds the id."""
    origin: str
    sources: list[str]
    line: int
    is_empty: bool
    metadata: str
    digest: int
    text_digest: bytes
    stamp: str | None


@dataclass(frozen=True, slots=True)
class Version:
    """A document as the index holds it, or as it will."""

    sources: list[str]
    metadata: str
    digest: int
    text_digest: bytes
    stamp: str | None
    row: Row | None = None
    """The row with its text, unless the index has that."""


def parse_of(holder: Row | Version) -> str | None:
    return holder.stamp if holder.stamp and holder.stamp.startswith(PARSE) else None


def has_same_text(one: Version, other: Version) -> bool:
    return (one.text_digest, parse_of(one)) == (other.text_digest, parse_of(other))


class Conflict(ConflictError):
    """A row that would change a document, where nothing allows that."""

    def __init__(self, doc_id: str, row: Row, version: Version) -> None:
        self.doc_id, self.row, self.version = doc_id, row, version
        super().__init__(doc_id)


def settle(doc_id: str, held: Version | None, rows: Sequence[Row], rules: Rules) -> Version | None:
    """The document after these rows, in their order. None if there is none."""
    live = [row for row in rows if not row.is_stale]
    version = held
    if deletions := [at for at, row in enumerate(live) if row.kind == Kind.DELETION]:
        version, live = None, live[deletions[-1] + 1 :]
    for row in live:
        if version and row.origin == "file" and row.metadata == "{}" and _is_from(version, row):
            # A file has no fields of its own, so it leaves those that a patch gave it.
            row = row._replace(**_fields(row.text_digest, version.metadata.encode()))
        if row.kind == Kind.PATCH and rules.replace:
            version = version and _patched(version, row)
        elif version is None or _is_repeat(version, row):
            version = _also_in(version, row) if version else _version(row, [])
        elif _may_replace(version, row, rules):
            version = _version(row, version.sources)
        else:
            raise Conflict(doc_id, row, version)
    for row in rows:
        if version and row.is_stale and row.kind < Kind.PATCH:
            version = _also_in(version, row)
    is_back = held and version and version.digest == held.digest and has_same_text(held, version)
    if held and version and is_back and not deletions:
        # Versions that came and went leave no trace, not even in the order of the sources.
        return replace(held, sources=_joined(held.sources, version.sources), stamp=version.stamp)
    return version


def require_no_prose(doc_id: str, row: Row) -> None:
    """A row that has no text field and patches nothing may be a document in an unknown field."""
    for name, value in msgspec.json.decode(row.metadata).items():
        if isinstance(value, str) and value.count(" ") >= 3:
            raise SourceError(
                f"The row for {doc_id!r} from {row.sources[0]} has no text field, and the index "
                f"has no such document to change. If its text is in {name!r}, give --text-field."
            )


def _is_from(version: Version, row: Row) -> bool:
    return version.sources[0] == row.sources[0]


def _is_repeat(version: Version, row: Row) -> bool:
    """Another source, such as an export, may hold the same tokens without their parse."""
    is_silent = parse_of(row) is None and not _is_from(version, row)
    return version.digest == row.digest and (is_silent or parse_of(row) == parse_of(version))


def _may_replace(version: Version, row: Row, rules: Rules) -> bool:
    if version.digest == row.digest and parse_of(version) is None:  # It only adds a parse.
        return True
    is_own = _is_from(version, row)
    if row.kind == Kind.GUESS and row.text_digest != version.text_digest:
        return rules.replace and is_own and row.origin != "stream"
    return rules.replace or (row.origin == "file" and is_own)


def _version(row: Row, others: list[str]) -> Version:
    sources = _joined(row.sources, [source for source in others if source not in STREAMS], True)
    return Version(sources, row.metadata, row.digest, row.text_digest, row.stamp, row)


def _also_in(version: Version, row: Row) -> Version:
    if row.origin == "stream":
        return version
    stamp = row.stamp if row.origin == "file" else version.stamp
    return replace(version, sources=_joined(version.sources, row.sources), stamp=stamp)


def _joined(first: list[str], second: list[str], is_first_newer: bool = False) -> list[str]:
    """Each source once. Of two queries on one database, the newer takes the older one's place."""
    joined = {_holder(source): source for source in (*first, *second)}
    if is_first_newer:
        joined |= {_holder(source): source for source in first}
    return list(joined.values())


def _holder(source: str) -> str:
    return source.partition("#")[0] if "://" in source else source


def _patched(version: Version, row: Row) -> Version:
    fields = _merged(msgspec.json.decode(version.metadata), msgspec.json.decode(row.metadata))
    metadata = msgspec.json.encode(fields, order="sorted")
    fields = _fields(version.text_digest, metadata)
    is_corrected = version.stamp == INHERITED and fields["digest"] != version.digest
    return replace(version, **fields, stamp=None if is_corrected else version.stamp)


def _fields(text_digest: bytes, metadata: bytes) -> dict[str, Any]:
    return {"metadata": metadata.decode(), "digest": xxh3_64_intdigest(text_digest + metadata)}


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}
