"""Planning what a group of arriving rows does to the index, and recording that it was done."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import kinds
from collodb.errors import ConflictError
from collodb.ingestion.arrivals import Header
from collodb.ingestion.feed import Feed, Misguessed
from collodb.ingestion.identity import (
    INHERITED,
    Conflict,
    Kind,
    Row,
    Rules,
    Version,
    has_same_text,
    require_no_prose,
    settle,
)
from collodb.ingestion.summary import Summary
from collodb.storage.session import Session

_HELD = {
    "sources": pa.list_(pa.string()),
    "metadata": pa.string(),
    "digest": pa.uint64(),
    "text_digest": pa.binary(),
    "stamp": pa.string(),
}
_ENTERING = pa.schema(
    {"place": pa.int64(), "doc_id": pa.string(), "is_new": pa.bool_(), "is_empty": pa.bool_()}
    | _HELD
)
_AMENDED = pa.schema({"doc": pa.int64(), "is_patched": pa.bool_()} | _HELD)


@dataclass
class Plan:
    step: Summary = field(default_factory=Summary)
    entering: pa.Table = field(default_factory=_ENTERING.empty_table)
    """The documents to count, by the `place` in the group of the row with their text."""
    leaving: list[int] = field(default_factory=list)
    """The `doc`s that are removed, or replaced by one that enters."""
    amended: list[dict[str, Any]] = field(default_factory=list)
    """The documents that keep their text and `doc`, with other fields or sources."""
    mentioned: list[dict[str, str]] = field(default_factory=list)
    """The deletions and patches that came from files."""
    drops_sources: bool = False
    marks: pa.Table | None = None
    left_out: pa.Table | None = None
    """The rows before the new bookmarks that were skipped as duplicates."""

    @property
    def is_idle(self) -> bool:
        documents = (self.entering, self.leaving, self.amended)
        return not any((*documents, self.mentioned, self.drops_sources, self.marks))


class Intake:
    """The identity of the rows of one run. Each group is planned, then counted, then recorded."""

    def __init__(self, session: Session, rules: Rules, feed: Feed) -> None:
        self.session, self.rules, self.feed = session, rules, feed
        self._left_out: list[pa.Table] = []
        session.run("ingestion/begin_intake")

    def plan(self, headers: Sequence[Header], is_last: bool) -> Plan:
        """Decide what becomes of the rows, or refuse them."""
        session, feed, plan = self.session, self.feed, Plan()
        feed.require_unmoved(session)
        feed.sync.begin(session)
        if tables := [table for table in map(feed.describe, headers) if len(table)]:
            incoming = self._named(pa.concat_tables(tables))
            self._judge(incoming, plan, any(header.batch.text_fields for header in headers))
            self._find_duplicates(incoming, plan)
            step = plan.step
            step.added = int(np.count_nonzero(plan.entering["is_new"]))
            step.empty = int(np.count_nonzero(plan.entering["is_empty"]))
            step.skipped = len(incoming) - step.added - step.replaced - step.removed
            # A pipe may never end, and nothing asks about its earlier rows.
            if feed.sync.is_possible or not (is_last or headers[0].batch.origin == "stream"):
                session.run("ingestion/note_seen", incoming=incoming)
        if is_last:
            if dropped := feed.sync.plan(session, self.rules):
                gone = dropped["doc"].filter(dropped["is_gone"]).to_pylist()
                plan.step.removed += len(gone)
                plan.leaving += gone
                plan.drops_sources = True
            if feed.sync.misread:
                left = list(feed.sync.misread.difference(plan.leaving))
                gone = session.table("ingestion/superseded", docs=left, stamp=INHERITED)[0]
                plan.step.removed += len(gone)
                plan.leaving += gone.to_pylist()
            plan.marks = feed.new_marks(self.rules.id_prefix)
            if plan.marks and self._left_out:
                plan.left_out = pa.concat_tables(self._left_out)
        return plan

    def amend(self, plan: Plan) -> None:
        """Change the fields and sources of the documents that stay."""
        session = self.session
        if plan.amended:
            amended = pa.Table.from_pylist(plan.amended, _AMENDED)
            if patched := amended.filter(amended["is_patched"]).select(["doc"]):
                session.execute("create or replace temp table patched as from docs", docs=patched)
                kinds.describe(session, "temp.patched", -1)
            session.run("ingestion/amend_documents", amended=amended)
            if patched:
                kinds.describe(session, "temp.patched", 1)

    def keep_place(self, plan: Plan) -> None:
        """After the commit has its number: note how far the sources are read."""
        session, prefix = self.session, self.rules.id_prefix
        if plan.mentioned:
            session.run("ingestion/note_mentions", mentioned=pa.Table.from_pylist(plan.mentioned))
        if plan.marks:
            session.run("ingestion/save_bookmarks", marks=plan.marks, id_prefix=prefix)
        if plan.left_out:
            session.run("ingestion/note_duplicates", left_out=plan.left_out)
        if plan.drops_sources:
            session.run("ingestion/sync_sources")

    def _named(self, incoming: pa.Table) -> pa.Table:
        session, prefix = self.session, self.rules.id_prefix
        incoming = incoming.append_column("place", [np.arange(len(incoming))]).combine_chunks()
        ids = pc.if_else(pc.equal(incoming["origin"], "file"), incoming["source"], incoming["id"])
        ids = ids.combine_chunks()
        is_unnamed = ids.is_null()
        if ids.null_count:
            unnamed = incoming.select(["place", "origin", "source", "digest", "after"])
            made = session.table(
                "ingestion/name_rows", unnamed=unnamed.filter(is_unnamed), id_prefix=prefix
            )
            ids = pc.replace_with_mask(ids, is_unnamed, made["id"].combine_chunks())
        if prefix:
            ids = pc.binary_join_element_wise(prefix, ids, "")
        codes = ids.dictionary_encode().indices.to_numpy()
        is_plain = (np.bincount(codes)[codes] == 1) & (incoming["kind"].to_numpy() < Kind.PATCH)
        for name, column in {"doc_id": ids, "is_unnamed": is_unnamed, "is_plain": is_plain}.items():
            incoming = incoming.append_column(name, [column])
        if "is_stale" in incoming.column_names:  # a merge knows
            return incoming
        is_stale = incoming["is_old"]
        if pc.any(is_stale).as_py():
            sync = bool(self.feed.sync.places)
            is_stale = session.table("ingestion/stale_rows", incoming=incoming, sync=sync)[0]
        return incoming.append_column("is_stale", is_stale)

    def _judge(self, incoming: pa.Table, plan: Plan, has_text_field: bool) -> None:
        """Most rows bring a new id, or repeat a document. The others go through the rules."""
        known = self.session.table("ingestion/recall", incoming=incoming, inherited=INHERITED)
        is_new = np.ones(len(incoming), bool)
        is_new[known["place"].to_numpy()] = False
        plain = incoming.append_column("is_new", [is_new]).select(_ENTERING.names).filter(is_new)
        plan.step.forgotten = int(np.count_nonzero(known["is_forgotten"]))
        known = known.filter(pc.invert(pc.or_(known["is_idle"], known["is_forgotten"])))

        histories: dict[str, list[Row]] = defaultdict(list)
        stored: dict[str, tuple[int, Version]] = {}
        arrived = _tuples(incoming.take(known["place"]), ["doc_id", *Row._fields])
        recalled = _tuples(known, ["doc", "editors", *_HELD])
        for (doc_id, *values), (doc, editors, *held) in zip(arrived, recalled, strict=True):
            histories[doc_id].append(row := Row(*values))
            if doc is not None:
                stored[doc_id] = doc, Version(*held)
            if not row.is_stale:
                self.feed.require_last_word(row.sources[0], [*(editors or ()), *(held[0] or ())])
            if row.kind >= Kind.PATCH and row.sources[0] in self.feed.ranks:
                plan.mentioned.append({"source": row.sources[0], "doc_id": doc_id})

        entering, conflicts, step = [], [], plan.step
        for doc_id, rows in histories.items():
            doc, before = stored.get(doc_id, (0, None))
            rules = self.rules
            if before and doc in self.feed.sync.misread and rows[0].sources[0] == before.sources[0]:
                self.feed.sync.misread.remove(doc)
                rules = replace(rules, replace=rules.replace or before.stamp == INHERITED)
            try:
                after = settle(doc_id, before, rows, rules)
            except Conflict as conflict:
                conflicts.append(conflict)
                continue
            if after is None:
                if rows[-1].kind == Kind.PATCH and not rows[-1].is_stale:
                    step.unmatched += 1
                    if not (before or has_text_field):
                        require_no_prose(doc_id, rows[-1])
                if before:
                    step.removed += 1
                    plan.leaving.append(doc)
                continue
            columns = {name: getattr(after, name) for name in _HELD}
            if before and has_same_text(before, after):
                step.replaced += (is_patched := before.digest != after.digest)
                if is_patched or (before.sources, before.stamp) != (after.sources, after.stamp):
                    plan.amended.append(columns | {"doc": doc, "is_patched": is_patched})
            elif after.row:
                columns |= {"place": after.row.place, "is_empty": after.row.is_empty}
                entering.append(columns | {"doc_id": doc_id, "is_new": not before})
                if before:
                    step.replaced += 1
                    plan.leaving.append(doc)
        if conflicts:
            row, message = conflicts[0].row, self._explain(conflicts[0], len(conflicts) - 1)
            if row.kind == Kind.GUESS and self.rules.replace and row.origin == "row":
                raise Misguessed(message, row.sources[0])
            raise ConflictError(message)
        plan.entering = plain.cast(_ENTERING)
        if entering:
            both = [plan.entering, pa.Table.from_pylist(entering, _ENTERING)]
            plan.entering = pa.concat_tables(both).sort_by("place")

    def _find_duplicates(self, incoming: pa.Table, plan: Plan) -> None:
        if not plan.entering:
            return
        leaving = pa.table({"doc": pa.array(plan.leaving, pa.int64())})
        places = self.session.table("ingestion/duplicates", entering=plan.entering, gone=leaving)[0]
        plan.step.duplicates = len(places)
        if self.rules.dedupe and len(places):
            is_copy = pc.is_in(plan.entering["place"], places.combine_chunks())
            plan.entering = plan.entering.filter(pc.invert(is_copy))
            if self.feed.visits:
                self._left_out.append(
                    incoming.select(["source", "doc_id", "text_digest"]).take(places)
                )

    def _explain(self, conflict: Conflict, others: int) -> str:
        doc_id, row, version = conflict.doc_id, conflict.row, conflict.version
        place = _place(row.sources[0], row.line)
        more = f" ({others:,} more like it)" if others else ""
        if row.kind == Kind.GUESS and self.rules.replace:
            return (
                f"{place} would replace the text of {doc_id!r}{more} with a field that only looks "
                "like text. Give --text-field: that field if it is the text, or the index's own "
                "text field if these rows only change fields."
            )
        earlier = self.session.execute(
            "select source, line from temp.seen where doc_id = $id limit 1", id=doc_id
        )
        met = [(version.row.sources[0], version.row.line)] if version.row else []
        for source, line in [*met, *_tuples(earlier, ["source", "line"])]:
            return (
                f"The id {doc_id!r} is at {_place(source, line)} and, with different content, at "
                f"{place}{more}. If the later one is a correction, give --replace. If it is "
                "another document, add the sources one at a time, with --id-prefix."
            )
        return (
            f"{place}: the index already holds {doc_id!r}, from {version.sources[0]}, with "
            f"different content{more}. To update it, give --replace. If it is another document, "
            "give --id-prefix."
        )


def _place(source: str, line: int) -> str:
    return f"{source}, line {line}" if line else source


def _tuples(table: pa.Table, names: Sequence[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(table[name].to_pylist() for name in names), strict=True))
