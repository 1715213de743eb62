"""What a change to the index did."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from collodb.errors import CollodbError, UsageError

if TYPE_CHECKING:
    from collodb.sources.batch import Batch

_CHANGES = ("added", "replaced", "skipped", "removed")


@dataclass
class Summary:
    """Numbers of documents, unless noted. After a dry run, what would have happened."""

    added: int = 0
    replaced: int = 0
    skipped: int = 0
    removed: int = 0
    duplicates: int = 0
    """New documents whose text the index holds under another id; skipped under `dedupe`."""
    empty: int = 0
    """Added or replaced documents without text."""
    passed_over: int = 0
    """Files of other kinds, met in folders."""
    bad: list[str] = field(default_factory=list)
    """A message for each row or file that `skip_bad` left out."""
    text_fields: list[str] = field(default_factory=list)
    id_field: str | None = None
    commit: int | None = None
    """The last commit made, or None if nothing changed."""
    dry_run: bool = False
    forgotten: int = 0
    """Rows that were skipped because their id is forgotten; or the ids that a removal forgot."""
    unmatched: int = 0
    """Rows without text that were skipped, because there is no document for them to change."""
    waiting: list[str] = field(default_factory=list)
    """The files whose last line is half written, and left for the next ingest."""
    tokens: int = 0
    """The words that were counted."""
    repeated: int = 0
    """About how many of those are in sentences that repeat another of them."""

    def include(self, step: Summary) -> None:
        for name in (
            *_CHANGES,
            "duplicates",
            "empty",
            "forgotten",
            "unmatched",
            "tokens",
            "repeated",
        ):
            setattr(self, name, getattr(self, name) + getattr(step, name))
        self.commit = step.commit or self.commit

    def restart(self) -> None:
        """The same rows will arrive again, so only what was committed still counts."""
        self.skipped = self.forgotten = self.unmatched = 0
        self.bad, self.waiting, self.text_fields = [], [], []

    def note(self, batch: Batch) -> None:
        """What the reader has to say of a batch."""
        self.bad += [row.message for row in batch.bad]
        if batch.waits and batch.bookmark:
            self.waiting.append(batch.bookmark.source)
        if batch.text_fields:
            self.text_fields, self.id_field = list(batch.text_fields), batch.id_field

    def __str__(self) -> str:
        line = ", ".join(f"{getattr(self, name):,} {name}" for name in _CHANGES)
        notes = {
            "with the same text as another document": self.duplicates,
            "empty": self.empty,
            "forgotten": self.forgotten,
            "without text, for ids that the index does not hold": self.unmatched,
            "bad, left out": len(self.bad),
            "files of other kinds passed over": self.passed_over,
        }
        parts = [line, *(f"{count:,} {note}" for note, count in notes.items() if count)]
        parts += (f"the half-written last line of {source} waits" for source in self.waiting)
        if self.repeated > max(20, 0.15 * self.tokens):
            share = f"{self.repeated / self.tokens:.0%} of the words are in repeated sentences"
            parts.append(f"{share}, which --distinct-sentences would count once")
        if self.text_fields:
            parts.append(f"text from {', '.join(self.text_fields)}")
            parts.append(f"ids from {self.id_field}" if self.id_field else "no id field")
        if self.commit:
            parts.append(f"commit {self.commit}")
        return ("Dry run: " if self.dry_run else "") + "; ".join(parts) + "."


@contextmanager
def reporting(summary: Summary) -> Iterator[Summary]:
    """Have an error or Ctrl-C say what was committed."""
    try:
        yield summary
    except (CollodbError, KeyboardInterrupt) as error:
        note = "Nothing was committed."
        if summary.commit:
            note = f"Committed so far: {summary} Run it again to finish."
        if isinstance(error, KeyboardInterrupt):
            error.add_note(note)
        elif not isinstance(error, UsageError):
            error.args = (f"{error}\n{note}",)
        raise
