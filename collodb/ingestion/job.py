"""An ingest: arriving batches, gathered into groups that each make one commit."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from collodb.derived import commit, kinds
from collodb.derived.workers import Task, Workers
from collodb.errors import UsageError
from collodb.ingestion.arrivals import Arrival, encode_some
from collodb.ingestion.aside import is_large
from collodb.ingestion.feed import Feed
from collodb.ingestion.identity import Rules
from collodb.ingestion.intake import Intake, Plan
from collodb.ingestion.summary import Summary
from collodb.sources.batch import BATCH_SIZE, ReadOptions
from collodb.storage.session import Session
from collodb.storage.settings import Settings, create
from collodb.text.texts import ANNOTATED, Ints, Texts

if TYPE_CHECKING:
    from collodb.text.tokenizer import Tokenizer

PATIENCE = 20
"""Seconds after which a slow source's documents are committed, however few."""

PROBE = 32 << 20
"""The bytes in a group while it is likely that the index has its documents already."""

SMALL = 256 << 10
"""The bytes under which a batch is encoded with its neighbours, as a task has a cost of its own."""

Progress = Callable[[int, int | None], None]
"""Told the bytes read so far, and their total if it is known."""


@dataclass(frozen=True)
class Target:
    """The index that an ingest changes, and whom to tell."""

    path: Path
    wait: float
    summary: Summary
    """It grows with each commit, so it is right even if the ingest fails."""
    progress: Progress | None = None
    on_commit: Callable[[], object] = bool
    commit_every: float | None = None


class Ingest:
    """Get one from `begin`."""

    def __init__(
        self, session: Session, workers: Workers, rules: Rules, target: Target, **wishes: Any
    ) -> None:
        self.session, self.workers, self.rules, self.target = session, workers, rules, target
        self.summary, self.feed = target.summary, Feed()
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
        self.wishes = wishes
        self.intake = Intake(session, rules, self.feed)
        if self.settings.normalize and not self.exists:
            self.tokenizer.key("word")  # a missing stemmer or dictionary must leave no index
        # Encoding need not wait for the lock while it is likely that every document is new.
        self.eager = not self.exists

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        tokenizer = self.settings.tokenizer()
        tokenizer.annotate, tokenizer.processes = self.settings.annotate, self.workers.width
        return tokenizer

    def options(self, options: ReadOptions) -> ReadOptions:
        return replace(
            options,
            remembered_text_fields=tuple(self.settings.text_fields),
            remembered_id_field=self.settings.id_field,
            commit_every=self.target.commit_every or PATIENCE,
            batch_size=ANNOTATED if self.settings.annotate else options.batch_size,
        )

    def run(self, arrivals: Iterable[Arrival], total: int | None = None) -> None:
        group: list[Arrival] = []
        size, read, began = 0, 0, time.monotonic()
        patience = self.target.commit_every or PATIENCE
        for arrival in arrivals:
            header = arrival.header
            self.summary.note(header.batch)
            if size and size + header.weight > self._group_size():
                self._commit(group, is_last=False)
                size, began = 0, time.monotonic()
            if self.rules.dry_run:
                arrival.content = None
            elif self.eager and len(header.documents) and not self._is_small(arrival):
                arrival.encoded = self._encode(arrival, None)
            if header.weight or not header.batch.is_due:
                group.append(arrival)
            # Nothing that a dry run plans is stored, so it plans all at once.
            size += 0 if self.rules.dry_run else header.weight
            if size and (header.batch.is_due or time.monotonic() - began > patience):
                self._commit(group, is_last=False)
                if header.batch.is_due:  # a pipe may never end
                    kinds.settle(self.session, self.workers)
                size, began = 0, time.monotonic()
            read += header.batch.bytes_read
            if self.target.progress:
                self.target.progress(read, total)
        self._commit(group, is_last=True)

    def _group_size(self) -> int:
        if self.settings.annotate:  # so that a kill loses seconds of the model's work
            return 4 * ANNOTATED * self.workers.width
        return self.workers.text_size if self.eager else min(self.workers.text_size, PROBE)

    def _is_small(self, arrival: Arrival) -> bool:
        is_plain = isinstance(arrival.content, Texts) and arrival.content.tokens is None
        return is_plain and arrival.header.weight < SMALL and not self.settings.annotate

    def _parts(self, group: list[Arrival], places: Ints, docs: Ints) -> Iterator[commit.Part]:
        """Start encoding the texts at `places` among the group's, and empty the group."""
        held: list[Texts] = []
        start = first = size = 0
        while group:
            arrival = group.pop(0)
            low, high = places.searchsorted([start, start + len(arrival.header.documents)])
            chosen, start = places[low:high] - start, start + len(arrival.header.documents)
            if high > low and self._is_small(arrival):
                held.append(arrival.content.only(chosen))
                size += len(held[-1].data)
            elif high > low:
                yield commit.Part(self._encode(arrival, chosen), docs[low:high])
            if not held:
                first = high
            elif size > BATCH_SIZE or not (group and self._is_small(group[0])):
                task = self.workers.submit(encode_some, Texts.joined(held), None, self.tokenizer)
                yield commit.Part(task, docs[first:high])
                held, first, size = [], high, 0

    def _encode(self, arrival: Arrival, chosen: Ints | None) -> Task:
        if chosen is not None and len(chosen) == len(arrival.header.documents):
            chosen = None
        if chosen is None and arrival.encoded:
            return arrival.encoded
        return self.workers.submit(arrival.encoder, arrival.content, chosen, self.tokenizer)

    def _commit(self, group: list[Arrival], is_last: bool) -> None:
        session = self.session
        if self.settings.annotate:  # which would keep other writers out for long
            self.workers.wait(arrival.encoded for arrival in group if arrival.encoded)
        create(session, self.settings)
        with session.reading() if self.rules.dry_run else session.reserved():
            stored = Settings.load(session)
            stored.require_same_counts(self.settings, "It changed meanwhile: run this again.")
            wanted = stored.changed(**self.wishes).changed(
                text_fields=self.summary.text_fields or None, id_field=self.summary.id_field
            )
            plan = self.intake.plan([arrival.header for arrival in group], is_last)
            if self.rules.dry_run or (plan.is_idle and wanted == stored):
                self.summary.include(plan.step)
            else:
                self._write(plan, group, wanted if wanted != stored else None, is_last)
        group.clear()
        self.eager = plan.step.added + plan.step.replaced > 4 * plan.step.skipped

    def _write(
        self, plan: Plan, group: list[Arrival], wanted: Settings | None, is_last: bool
    ) -> None:
        session, workers, step = self.session, self.workers, plan.step
        places = plan.entering["place"].to_numpy()
        docs = np.arange(len(places)) + session.execute("select _collodb.next_doc()")[0][0].as_py()
        entering = plan.entering.append_column("doc", [docs])
        weight = sum(arrival.header.weight for arrival in group)
        words = weight // 6 * len(places) // max(sum(len(a.header.documents) for a in group), 1)
        parts = list(self._parts(group, places, docs))
        workers.wait(part.encoded for part in parts)  # readers need not wait for this

        def add_documents(described: pa.Table) -> None:
            step.tokens = int(described["tokens"].to_numpy().sum())
            session.run("ingestion/add_documents", entering=entering, described=described)

        if plan.leaving:
            leaving = pa.table({"doc": plan.leaving})
            words += session.row("ingestion/choose_docs", docs=leaving)["tokens"]
        with session.writing(aside=is_large(session.path, words)):
            if plan.leaving:
                commit.delete(session, workers)
            if parts:
                step.repeated = commit.write(
                    session, workers, parts, self.settings, is_last, add_documents
                )
            self.intake.amend(plan)
            if step.added or step.replaced or step.removed:
                step.commit = commit.finish(
                    session, workers, step.added, step.replaced, step.removed
                )
            self.intake.keep_place(plan)
            if wanted:
                wanted.save(session)
            session.on_commit(partial(self.summary.include, step))
        self.target.on_commit()


def make_current(
    session: Session, keep_markup: bool = False, progress: Progress | None = None
) -> None:
    """Upgrade an older index before reading it, or it would be recounted twice."""
    if session.path.exists() and session.is_older():
        from collodb.ingestion.upgrade import upgrade  # with Alembic

        upgrade(session, keep_markup, progress)


@contextmanager
def begin(
    target: Target, workers: Workers, rules: Rules, wishes: Mapping[str, Any]
) -> Iterator[Ingest]:
    path = target.path
    with ExitStack() as stack:
        if rules.dry_run and not path.exists():
            wishes = {**wishes, "root": wishes.get("root") or path.parent}
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
        session = stack.enter_context(Session(path, target.wait))
        if not rules.dry_run:
            make_current(session, bool(wishes.get("keep_markup")), target.progress)
        stack.enter_context(workers.running(session))
        yield Ingest(session, workers, rules, target, **wishes)
        if not rules.dry_run:
            kinds.settle(session, workers)
