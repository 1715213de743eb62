"""From the rows of any source to batches of documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

from collodb.errors import SourceError
from collodb.sources import limits
from collodb.sources.batch import (
    BATCH_DOCUMENTS,
    BATCH_SIZE,
    BadRow,
    Batch,
    Fields,
    ReadOptions,
    Sentences,
)
from collodb.sources.fields import choose_fields, dotted, has, look_up, take
from collodb.sources.limits import Unreadable
from collodb.sources.values import as_id, as_text, encode_metadata, is_true, join_texts, plain

Row = tuple[int, Any]
"""A line number, and a dict of fields, a bare text, a `Document`, an `Unreadable` or `DUE`."""


class Document(NamedTuple):
    """A row of a format that says itself what the id and the text are."""

    id: str | None
    text: str | Sentences
    metadata: dict[str, Any]


DUE = object()
"""Stands in a live source's rows where those so far must be passed on."""

_SAMPLES = ((1000, BATCH_SIZE // 8), (100_000, 8 * BATCH_SIZE))
"""Rows and characters to choose fields from: a short look, then a long one if that fails."""

_ABSENT = object()


@dataclass(frozen=True)
class Reading:
    """The source being read, and how."""

    source: str
    options: ReadOptions
    origin: Literal["row", "stream"] = "row"
    unit: str = "line"
    is_frame: bool = False
    """A frame or Parquet file fills in nulls for the fields that a row lacks."""

    def reject(self, fault: Unreadable, line: int = 0) -> BadRow:
        """Raise a fault, or with `skip_bad` return the record of it."""
        line = fault.line or line
        message = f"{self.source}, {self.unit} {line}: " if line else f"{self.source}: "
        if self.options.skip_bad:
            return BadRow(self.source, f"{message}{fault}")
        raise SourceError(f"{message}{fault} To go on without it, give --skip-bad.") from fault

    def guarded(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """The batches, up to a fault that ends the source, which is then rejected."""
        try:
            yield from batches
        except Unreadable as fault:
            yield Batch(self.origin, bad=[self.reject(fault)])


@dataclass(frozen=True)
class Sample:
    """The opening rows of a source, and what they show."""

    rows: list[Row]
    fields: Fields
    has_text: bool


def sample_rows(rows: Iterator[Row], reading: Reading) -> Sample:
    held: list[Row] = []
    size = 0
    prose_is_text = reading.origin == "row" and reading.source not in reading.options.patch_sources
    for attempt, (max_rows, max_size) in enumerate(_SAMPLES, 1):
        is_final = attempt == len(_SAMPLES)
        for line, row in rows:
            if isinstance(row, Unreadable):
                reading.reject(row, line)
            held.append((line, row))
            size += _weight(row)
            is_final = is_final or row is DUE
            if len(held) >= max_rows or size >= max_size or row is DUE:
                break
        else:
            is_final = True
        records = [row for _, row in held if isinstance(row, dict)]
        fields, has_text = Fields(), any(isinstance(row, str | list | Document) for _, row in held)
        try:
            if records:
                fields, has_text = choose_fields(records, reading.options, prose_is_text)
        except Unreadable:
            if is_final:
                raise
            continue
        if has_text or is_final:
            break
    return Sample(held, fields, has_text)


def _weight(value: Any, depth: int = 4) -> int:
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, dict | list | Document) and depth:
        items = value.values() if isinstance(value, dict) else value
        return sum(_weight(item, depth - 1) for item in items)
    return 8


def read_rows(rows: Iterator[Row], reading: Reading, needs_text: bool = True) -> Iterator[Batch]:
    """Batch all the rows of a source, with the fields that its opening rows suggest."""
    rows = until_fault(rows)
    yield from read_sampled(sample_rows(rows, reading), rows, reading, needs_text)


def read_sampled(
    sample: Sample, rows: Iterator[Row], reading: Reading, needs_text: bool = True
) -> Iterator[Batch]:
    """Batch the rows of a sample, and those after it."""
    options = reading.options
    is_sound = sample.has_text or not needs_text or options.growing or bool(options.commit_every)
    held = None
    for batch in batch_rows(chain(_drain(sample.rows), rows), sample.fields, reading):
        if held:
            yield held
        is_sound = is_sound or _has_content(batch, options)
        # Until some text shows, the last batch waits, so that a source without any adds nothing.
        held = None if is_sound else batch
        if is_sound:
            yield batch
    if held and held.bad:
        yield Batch(reading.origin, bad=held.bad)
    elif held:
        names = ", ".join(f'"{name}"' for name in held.text_fields) or "it"
        raise Unreadable(f"no row has any text in {names}. Name the right field with --text-field.")


def _has_content(batch: Batch, options: ReadOptions) -> bool:
    return bool((options.patching and batch.patches) or batch.deletions) or any(
        not isinstance(text, str) or text.strip() for text in batch.texts
    )


def _drain(rows: list[Row]) -> Iterator[Row]:
    rows.reverse()
    while rows:
        yield rows.pop()


def until_fault(rows: Iterator[Row]) -> Iterator[Row]:
    """A fault that ends the source becomes its last row, so that those before it are kept."""
    try:
        yield from rows
    except Unreadable as fault:
        yield 0, fault


def batch_rows(rows: Iterator[Row], fields: Fields, reading: Reading) -> Iterator[Batch]:
    """Batch rows whose fields are known. The rows are taken apart in the process."""
    while True:
        batch = Batch(reading.origin)
        fields, has_more = _fill(batch, rows, fields, reading)
        batch.sources = [reading.source] * len(batch.texts)
        batch.text_fields = tuple(map(dotted, fields.text))
        batch.id_field = dotted(fields.id) if fields.id else None
        batch.is_guessed = fields.is_guessed
        batch.may_have_markup = bool(fields.text) or reading.source == "python"
        if batch.texts or batch.bad or batch.is_due:
            yield batch
        if not has_more:
            return


def _fill(
    batch: Batch, rows: Iterator[Row], fields: Fields, reading: Reading
) -> tuple[Fields, bool]:
    # Every row of a corpus passes through this loop, so the usual case makes no Python calls.
    ids, texts, metadata, lines = batch.ids, batch.texts, batch.metadata, batch.lines
    is_flat = len(fields.text) == 1 and len(fields.text[0]) == 1 and len(fields.id or ()) < 2
    text_key = fields.text[0][0] if is_flat else None
    id_key = fields.id[0] if is_flat and fields.id else None
    delete_field = reading.options.delete_field
    room = reading.options.batch_size
    shallow = 2 * limits.MAX_NESTING
    for count, (line, row) in enumerate(rows, 1):
        marks = None
        try:
            if type(row) is not dict:
                if row is DUE:
                    batch.is_due = True
                    return fields, True
                if isinstance(row, Unreadable):
                    raise row
                doc_id, text, others = row if type(row) is Document else (None, row, None)
                rest = encode_metadata(others) if others else b"{}"
            else:
                is_deletion = delete_field and is_true(look_up(row, delete_field))
                if is_flat:
                    doc_id = row.get(id_key)
                    text = row.pop(text_key, _ABSENT)
                    row.pop(id_key, None)
                else:
                    if not fields.text:  # The rows so far were bare texts, patches or deletions.
                        found, _ = choose_fields([row], reading.options, prose_is_text=False)
                        fields = found._replace(id=fields.id or found.id)
                    doc_id, text = _take_apart(row, fields, reading.is_frame)
                if type(doc_id) is int:
                    doc_id = str(doc_id)
                elif doc_id is not None and (type(doc_id) is not str or not doc_id):
                    doc_id = as_id(doc_id)
                if is_deletion:
                    if doc_id is None:
                        raise Unreadable("it is a deletion without an id. Give it one.")
                    text, marks = "", batch.deletions
                elif text is _ABSENT or (text is None and reading.is_frame):
                    text, marks = "", None if doc_id is None else batch.patches
                elif type(text) is not str and is_flat:
                    text = as_text(text)
                rest = encode_metadata(row) if row else b"{}"
                if len(rest) > shallow and rest.count(b"[") + rest.count(b"{") > limits.MAX_NESTING:
                    plain(row)  # Raises if the brackets are nested rather than merely many.
            size = len(rest) + (len(text) if type(text) is str else 8 * sum(map(len, text)))
            if size > room:
                limits.check_size(size)
        except RecursionError:
            batch.bad.append(reading.reject(limits.too_deep(), line))
        except Unreadable as fault:
            batch.bad.append(reading.reject(fault, line))
        else:
            if marks is not None:
                marks.append(len(ids))
            ids.append(doc_id)
            texts.append(text)
            metadata.append(rest)
            lines.append(line)
            room -= size
        if room <= 0 or count >= BATCH_DOCUMENTS:
            return fields, True
    return fields, False


def _take_apart(row: dict[str, Any], fields: Fields, is_frame: bool) -> tuple[Any, Any]:
    """Remove a row's id and text, where they are nested or the text is in several fields."""
    has_text = any(has(row, path) for path in fields.text)
    values = {path: take(row, path) for path in fields.text}
    has_text = has_text and not (is_frame and all(value is None for value in values.values()))
    doc_id = fields.id and values.get(fields.id, take(row, fields.id))
    return doc_id, join_texts(list(values.values())) if has_text else _ABSENT
