"""What an ingest knows of its sources, beyond the rows that they give."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.errors import ConflictError
from collodb.ingestion.arrivals import Header
from collodb.ingestion.identity import Kind, Rules
from collodb.ingestion.sync import Sync
from collodb.storage.session import Session

_MARKS = pa.schema(
    {
        "source": pa.string(),
        "state": pa.string(),
        "rows_read": pa.int64(),
        "is_from_top": pa.bool_(),
        "is_synced": pa.bool_(),
    }
)


class Mark(NamedTuple):
    """A stored bookmark: see sql/ingestion/bookmarks.sql."""

    source: str
    state: str
    rows_read: int
    commit: int
    id_prefix: str
    is_synced: bool
    has_removals: bool
    has_gaps: bool


@dataclass
class Visit:
    """One reading of a file of rows, or of a query."""

    mark: Mark | None = None
    """How far this content was read before, perhaps under another name."""
    is_from_top: bool = True
    is_synced: bool = False
    state: str | None = None
    """The bookmark to keep, once the reader has given one."""


class Overtaken(ConflictError):
    """Another ingest read on in the same source while this one was reading."""


class Outranked(ConflictError):
    """A later file has a row for an arriving id, in the part that was not to be read again."""


class Misguessed(ConflictError):
    """What looked like the text of a source's rows would replace that of stored documents."""

    def __init__(self, message: str, source: str) -> None:
        super().__init__(message)
        self.source = source


@dataclass
class Feed:
    marks: dict[str, Mark] = field(default_factory=dict)
    visits: dict[str, Visit] = field(default_factory=dict)
    ranks: dict[str, int] = field(default_factory=dict)
    """The files in name order."""
    resumed: set[str] = field(default_factory=set)
    """The files whose old rows are not read, although they might outrank new ones."""
    stamps: dict[str, str] = field(default_factory=dict)
    """Of the files that are one document each."""
    sync: Sync = field(default_factory=Sync)
    scheme: str = ""
    """What goes before the name of a file that is nowhere under the index's root."""
    rows: Counter[str] = field(default_factory=Counter)
    """How many rows each source has given in this ingest."""

    def load(self, session: Session, rules: Rules) -> None:
        rows = session.rows("ingestion/bookmarks", dedupe=rules.dedupe)
        self.marks = {row["source"]: Mark(**row) for row in rows}

    def describe(self, header: Header) -> pa.Table:
        """A batch's documents, with all else that the identity rules ask about each."""
        documents, batch = header.documents, header.batch
        size, names = len(documents), documents["source"].combine_chunks()
        kinds = np.full(size, Kind.GUESS if batch.is_guessed else Kind.TEXT, np.int8)
        kinds[batch.patches], kinds[batch.deletions] = Kind.PATCH, Kind.DELETION
        old, after, stamps = 0, None, documents["stamp"]
        if batch.origin == "file":
            files = names.to_pylist()
            stamps = pc.coalesce(stamps, pa.array(map(self.stamps.get, files), pa.string()))
            self.rows.update(self.visits.keys() & files)
            self.sync.note(files, are_whole=True)
        elif size:
            source = names[0].as_py()
            if (visit := self.visits.get(source)) and visit.mark:
                old = visit.mark.rows_read - self.rows[source] if visit.is_from_top else 0
                after = None if visit.is_from_top else visit.mark.commit
            self.rows[source] += size
            self.sync.note([source], are_whole=False)
        if batch.bookmark and batch.bookmark.source in self.visits:
            self.visits[batch.bookmark.source].state = batch.bookmark.state
        self.sync.doubtful.update(row.source for row in batch.bad)
        if batch.waits and batch.bookmark:
            self.sync.doubtful.add(batch.bookmark.source)
        columns = {
            "kind": kinds,
            "is_old": np.arange(size) < old,
            "after": pa.repeat(pa.scalar(after, pa.int64()), size),
            "stamp": stamps,
        }
        if "sources" not in documents.column_names:
            holders = pc.binary_join_element_wise(self.scheme, names, "") if self.scheme else names
            columns["sources"] = pa.ListArray.from_arrays(np.arange(size + 1), holders)
        return pa.table(dict(zip(documents.column_names, documents.columns, strict=True)) | columns)

    def require_unmoved(self, session: Session) -> None:
        """Rows that are older than what another ingest has committed must not follow it."""
        if self.visits:
            for row in session.execute("select source, state from _collodb.bookmarks").to_pylist():
                mark = self.marks.get(row["source"])
                if row["source"] in self.visits and row["state"] != (mark and mark.state):
                    raise Overtaken(
                        f"Another ingest is reading {row['source']}. Run one at a time."
                    )

    def require_last_word(self, source: str, others: Iterable[str]) -> None:
        """`source` has a new row for an id, and the others have old ones."""
        for other in self.resumed.intersection(others):
            if self.ranks[other] > self.ranks.get(source, len(self.ranks)):
                raise Outranked(other)

    def new_marks(self, id_prefix: str) -> pa.Table:
        """The bookmarks that change. They are saved together, since name order spans files."""
        changed = []
        for source, visit in (dict.fromkeys(self.sync.gone, Visit()) | self.visits).items():
            mark = self.marks.get(source)
            is_synced = visit.is_synced or self.sync.covers(source)
            if mark and not (mark.has_gaps or mark.has_removals):
                is_same = (visit.state, is_synced) == (mark.state, mark.is_synced)
                if is_same and id_prefix == mark.id_prefix:
                    continue
            if visit.state or (mark and visit.is_from_top):
                unread = visit.mark.rows_read if visit.mark and not visit.is_from_top else 0
                row = (
                    source,
                    visit.state,
                    unread + self.rows[source],
                    visit.is_from_top,
                    is_synced,
                )
                changed.append(dict(zip(_MARKS.names, row, strict=True)))
        return pa.Table.from_pylist(changed, _MARKS)
