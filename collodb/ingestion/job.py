"""An ingest: arriving batches, gathered into groups that each make one commit."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from collodb.derived import kinds
from collodb.derived.workers import Task, Workers
from collodb.errors import CollodbError, UsageError
from collodb.ingestion.arrivals import Arrival, prepare
from collodb.ingestion.intake import Encoder, Intake, Rules
from collodb.ingestion.summary import Summary
from collodb.sources.batch import Batch, ReadOptions
from collodb.storage.session import Session
from collodb.storage.settings import Settings, create
from collodb.text.texts import Ints

PATIENCE = 20
"""Seconds after which a slow source's documents are committed, however few."""

PROBE = 32 << 20
"""The bytes in a group while it is likely that the index has its documents already."""

Progress = Callable[[int, int | None], None]
"""Told the bytes read so far, and their total if it is known."""


class Ingest:
    """Get one from `begin`."""

    def __init__(
        self, session: Session, workers: Workers, rules: Rules, wishes: dict[str, Any]
    ) -> None:
        self.session, self.workers = session, workers
        self.exists = session.path.exists()
        root = wishes.pop("root", None)
        if self.exists:
            with session.reading():
                stored = Settings.load(session)
            self.settings = stored.changed(**wishes)
            stored.require_same_counts(self.settings, "`collodb rebuild` changes that.")
            roots = {Path(stored.root), (session.path.parent / stored.relative_root).resolve()}
            if root is not None and Path(root).resolve() not in roots:
                raise UsageError(f"The index has the root {stored.root}. Leave out --root.")
        else:
            self.settings = Settings().changed(**wishes).rooted(session.path, root)
        self.language = wishes.get("language")
        self.intake = Intake(session, workers, self.settings, rules)
        self.summary = self.intake.summary
        self.tokenizer = cache(self.settings.tokenizer)
        if self.settings.normalize and not self.exists:
            self.tokenizer().key("word")  # a missing stemmer or dictionary must leave no index
        self.stamps: dict[str, str | None] = {}
        self.bad_sources: set[str] = set()
        self.first_commit: int | None = None
        self.before_last_commit: Callable[[Summary], None] = lambda step: None
        # Encoding need not wait for the lock while it is likely that every document is new.
        self.eager = not self.exists

    def options(self, options: ReadOptions) -> ReadOptions:
        return replace(
            options,
            remembered_text_fields=tuple(self.settings.text_fields),
            remembered_id_field=self.settings.id_field,
        )

    def run(
        self,
        arrivals: Iterable[Arrival],
        total: int | None = None,
        progress: Progress | None = None,
    ) -> Summary:
        group: list[Arrival] = []
        size, read, began = 0, 0, time.monotonic()
        for arrival in arrivals:
            limit = self.workers.text_size if self.eager else min(self.workers.text_size, PROBE)
            overdue = time.monotonic() - began > PATIENCE
            if size and (size + arrival.header.weight > limit or overdue):
                self._commit(group, last=False)
                size, began = 0, time.monotonic()
            if self.eager and not self.intake.rules.dry_run:
                arrival.encoded = self._encode(arrival, None)
            self._note(arrival)
            group.append(arrival)
            size += arrival.header.weight
            read += arrival.header.bytes_read
            if progress:
                progress(read, total)
        self._commit(group, last=True)
        if not self.intake.rules.dry_run:
            kinds.settle(self.session, self.workers)
        return self.summary

    def _note(self, arrival: Arrival) -> None:
        header = arrival.header
        self.summary.bad += [row.message for row in header.bad]
        self.bad_sources.update(row.source for row in header.bad)
        if header.text_fields:
            self.summary.text_fields = list(header.text_fields)
            self.summary.id_field = header.id_field

    def _encode(self, arrival: Arrival, chosen: Ints | None) -> Task:
        if chosen is not None and len(chosen) == len(arrival.header.documents):
            chosen = None
        if chosen is None and arrival.encoded:
            return arrival.encoded
        return self.workers.submit(arrival.encoder, arrival.content, chosen, self.tokenizer())

    def _commit(self, group: list[Arrival], last: bool) -> None:
        session, dry_run = self.session, self.intake.rules.dry_run
        create(session, self.settings)
        documents = [arrival.header.documents for arrival in group]
        documents = [self._stamped(table) for table in documents or [_no_documents()]]
        batches: list[tuple[int, Encoder]] = [
            (len(arrival.header.documents), partial(self._encode, arrival)) for arrival in group
        ]
        self.workers.wait(arrival.encoded for arrival in group if arrival.encoded)
        group.clear()
        session.database.give_way()
        with session.reading() if dry_run else session.writing():
            stored = Settings.load(session)
            stored.require_same_counts(self.settings, "It changed meanwhile: run this again.")
            step = self.intake.plan(documents)
            if last:
                self.before_last_commit(step)
            self.intake.carry_out(step, batches, last)
            wanted = stored.changed(
                language=self.language,
                text_fields=self.summary.text_fields or None,
                id_field=self.summary.id_field,
            )
            if wanted != stored and not dry_run:
                wanted.save(session)
        self.summary.include(step)
        self.first_commit = self.first_commit or step.commit
        self.eager = step.added + step.replaced > 4 * step.skipped

    def _stamped(self, documents: pa.Table) -> pa.Table:
        sources = documents["source"].to_pylist() if self.stamps else [""] * len(documents)
        return documents.append_column(
            "stamp", pa.array(map(self.stamps.get, sources), pa.string())
        )


def _no_documents() -> pa.Table:
    return prepare(Batch("stream"))[0].documents


@contextmanager
def begin(
    path: Path, wait: float, workers: Workers, rules: Rules, wishes: dict[str, Any]
) -> Iterator[Ingest]:
    """An ingest whose errors say what was committed."""
    with ExitStack() as stack:
        if rules.dry_run and not path.exists():
            wishes = wishes | {"root": wishes.get("root") or path.parent}
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
        session = stack.enter_context(Session(path, wait))
        stack.enter_context(workers.running(session))
        ingest = Ingest(session, workers, rules, dict(wishes))
        with reporting(ingest.summary):
            yield ingest


@contextmanager
def reporting(summary: Summary) -> Iterator[None]:
    try:
        yield
    except (CollodbError, KeyboardInterrupt) as error:
        note = "Nothing was committed."
        if summary.commit:
            note = f"Committed so far: {summary} Run it again to finish."
        if isinstance(error, KeyboardInterrupt):
            error.add_note(note)
        elif not isinstance(error, UsageError):
            error.args = (f"{error}\n{note}",)
        raise
