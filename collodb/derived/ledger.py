"""The one interface of derived data, and its commonest form: a ledger of signed rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from collodb.derived.blocks import Block
from collodb.derived.workers import Task, Workers
from collodb.storage.session import Session

SMALL = 100_000
"""Rows that are quicker to scan than to merge."""

LARGE = 2_000_000
"""Rows that take longer to merge than a reader should wait."""


class Change(NamedTuple):
    """Documents that enter the index or leave it."""

    blocks: list[Task]
    sign: int
    max_n: int
    is_last: bool
    """Whether nothing more is about to follow."""


class Derived:
    """Something that follows from the documents alone, and is kept exact by each commit."""

    name: str
    tally: Callable[[Block], Any] | None = None
    """What the workers find in each block, ahead of `apply`."""

    @property
    def tables(self) -> tuple[str, ...]:
        """Those of `_collodb` that hold it. They are empty in an index without documents."""
        raise NotImplementedError

    def apply(
        self, session: Session, workers: Workers, change: Change, tallies: Sequence[Task]
    ) -> None:
        """Add or subtract what follows from the text of some documents."""

    def describe(self, session: Session, documents: str, sign: int) -> None:
        """Add or subtract what follows from the stored rows of the `doc`s in a relation."""

    def settle(self, session: Session, workers: Workers, everything: bool) -> None:
        """Make it quicker to read, in transactions of its own. No answer changes.

        With `everything`, nothing is left of the documents that were removed.
        """

    def fingerprints(self, session: Session) -> pa.Table:
        """Checksums of its content: a `fingerprint` for each `subject`, which is a word id or 0."""
        raise NotImplementedError


@dataclass(frozen=True)
class Ledger(Derived):
    """The table NAME_runs. Each commit appends a sorted run, and readers add the runs up."""

    name: str
    keys: tuple[str, ...]
    values: tuple[str, ...]
    tally: Callable[[Block], pa.Table | None] | None = None
    """The keys and values for a block, in which a key may recur."""

    @property
    def tables(self) -> tuple[str, ...]:
        return (f"{self.name}_runs",)

    def apply(
        self, session: Session, workers: Workers, change: Change, tallies: Sequence[Task]
    ) -> None:
        if found := [rows for task in tallies if (rows := task.result())]:
            self.add(session, "tallied", change.sign, tallied=pa.concat_tables(found))

    def add(self, session: Session, relation: str, sign: int, **tables: pa.Table) -> None:
        """Append the keys and values of a relation as a new run."""
        run = self.next_run(session)
        added = session.execute(
            f"insert into {self._table} by name "
            f"select $run as run, * from ({self._totals(relation, sign)}) order by all",
            run=run,
            **tables,
        )
        self.note(session, run, added.column(0)[0].as_py())

    def next_run(self, session: Session) -> int:
        return max(self._runs(session), default=0) + 1

    def note(self, session: Session, run: int, size: int) -> None:
        if size:
            session.run("derived/note_run", ledger=self.name, run=run, size=size)

    def settle(self, session: Session, workers: Workers, everything: bool) -> None:
        with session.reading():
            if (first := self._due(session, everything)) is None:
                return
            size = sum(size for run, size in self._runs(session).items() if run >= first)
        with session.writing(aside=size > LARGE):
            if (first := self._due(session, everything)) is not None:
                last = self.next_run(session) - 1
                self.add(session, f"(from {self._live} where run >= {first})", 1)
                bounds = {"ledger": self.name, "first": first, "last": last}
                session.execute(f"delete from {self._table} where run between {first} and {last}")
                session.run("derived/drop_runs", **bounds)

    def fingerprints(self, session: Session) -> pa.Table:
        subject = self.keys[0] if self.keys[0] in ("word", "w1") else "0"
        return session.execute(
            f"select {subject}::integer as subject, "
            f"sum(hash({', '.join(self.keys + self.values)}))::varchar as fingerprint "
            f"from ({self._totals(self._live, 1)}) group by all"
        )

    @property
    def _table(self) -> str:
        return f"_collodb.{self.tables[0]}"

    @property
    def _live(self) -> str:
        """The rows that still count."""
        return self._table

    def _totals(self, relation: str, sign: int) -> str:
        sums = ", ".join(f"{sign} * sum({value})::bigint as {value}" for value in self.values)
        is_left = " or ".join(f"{value} != 0" for value in self.values)
        totals = f"select {', '.join(self.keys)}, {sums} from {relation} group by all"
        return f"from ({totals}) where {is_left}"

    def _runs(self, session: Session) -> dict[int, int]:
        rows = session.table("derived/runs", ledger=self.name)
        return dict(zip(*rows.to_pydict().values(), strict=True))

    def _due(self, session: Session, everything: bool) -> int | None:
        runs = self._runs(session)
        return min(runs, default=None) if everything else outweighed(runs, SMALL)


def outweighed(runs: dict[int, int], least: int) -> int | None:
    """The earliest run that those after it outweigh, if they have `least` rows.

    Merging from there on keeps the runs few, and rewrites a row only when its run has doubled.
    """
    later = sum(runs.values())
    for run in sorted(runs):
        later -= runs[run]
        if later >= max(runs[run], least):
            return run
    return None
