"""Deciding what becomes of each arriving document, and committing a group of them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from collodb.derived import commit
from collodb.derived.workers import Task, Workers
from collodb.errors import ConflictError
from collodb.ingestion.summary import Summary
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.texts import Ints

Encoder = Callable[[Ints], Task]
"""Starts the encoding of the chosen documents of one batch."""


@dataclass(frozen=True)
class Rules:
    """The options that bear on identity."""

    replace: bool = False
    dedupe: bool = False
    id_prefix: str = ""
    dry_run: bool = False


@dataclass
class Intake:
    """One ingest or merge. Its temporary table `seen` lists every document met so far."""

    session: Session
    workers: Workers
    settings: Settings
    rules: Rules
    summary: Summary = field(default_factory=Summary)
    """What has been committed."""
    _rows: int = 0

    def __post_init__(self) -> None:
        self.summary.dry_run = self.rules.dry_run
        self.session.run("ingestion/begin_intake")

    def plan(self, documents: list[pa.Table]) -> Summary:
        """Fill the temporary tables `plan` and `leaving`, or refuse the documents."""
        incoming = pa.concat_tables(documents)
        incoming = incoming.append_column("ord", [np.arange(len(incoming)) + self._rows])
        self.session.run("ingestion/plan", incoming=incoming, **vars(self.rules))
        for fault in self.session.rows("ingestion/plan_faults"):
            raise ConflictError(_explain(**fault))
        return Summary(**self.session.row("ingestion/plan_summary"))

    def carry_out(self, step: Summary, batches: list[tuple[int, Encoder]], last: bool) -> None:
        """Do as planned, given each batch's size and encoder. `batches` is emptied."""
        session, first = self.session, self._rows
        self._rows += sum(size for size, _ in batches)
        if self.rules.dry_run:
            return
        parts = self._parts(batches, first)
        if step.replaced or step.removed:
            commit.delete(session, self.workers)
        if parts:
            commit.write(session, self.workers, parts, self.settings, last, self._record)
        if step.skipped:
            session.run("ingestion/note_holders")
        if step.added or step.replaced or step.removed:
            step.commit = commit.finish(
                session, self.workers, step.added, step.replaced, step.removed
            )

    def _record(self, lengths: pa.Table) -> None:
        self.session.run("ingestion/add_documents", lengths=lengths)

    def _parts(self, batches: list[tuple[int, Encoder]], first: int) -> list[commit.Part]:
        entering = self.session.table("ingestion/plan_entering")
        places, docs = entering["ord"].to_numpy() - first, entering["doc"].to_numpy()
        parts, start = [], 0
        while batches:
            size, encoder = batches.pop(0)
            low, high = places.searchsorted([start, start + size])
            if high > low:
                parts.append(commit.Part(encoder(places[low:high] - start), docs[low:high]))
            start += size
        return parts


def _explain(action: str, doc_id: str, place: str, other_place: str, others: int) -> str:
    more = f" ({others:,} more like it)" if others else ""
    if action == "clash":
        return (
            f"The id {doc_id!r} is at {other_place} and, with different content, at {place}{more}. "
            "Make the ids distinct, or add the sources one at a time: with --replace the later "
            "one wins, and with --id-prefix both stay."
        )
    return (
        f"{place}: the index already holds {doc_id!r}, from {other_place}, with different "
        f"content{more}. To update it, give --replace. If it is another document, give --id-prefix."
    )
