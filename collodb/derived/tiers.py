"""Moving n-gram counts down their tiers: pending, the runs of recent, and base.

The views add the tiers up, so every state here reads the same; settling only makes it quicker.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from collodb.derived.appending import Appender
from collodb.derived.counting import Counts, combine
from collodb.derived.ledger import outweighed
from collodb.derived.workers import Task, Workers
from collodb.storage.session import Session

SLICE = 1 << 20
"""Rows that are merged together."""

TURN = 6
"""Slices that are merged in one transaction."""

PENDING = 150_000
"""The changes that may stay pending. Every reader adds them up, and no writer has to."""

SHARE = 0.3
"""How large the other tiers may grow beside the base. Their rows cost a reader more than its."""

BANDS = (2, 3, 16)
"""The frequencies at which rows are stored apart, so that a floor skips the others unread."""


class Writer:
    """Appends sorted counts to `base` or `pending`."""

    def __init__(self, session: Session, table: str, threads: int) -> None:
        self.session, self.table, self.threads = session, table, threads
        self.appenders: dict[tuple[int, int], Appender] = {}

    def add(self, n: int, bands: list[pa.Table]) -> None:
        for band, rows in enumerate(bands):
            if (n, band) not in self.appenders:
                self.appenders[n, band] = Appender(self.session, self.table, self.threads, n=n)
            self.appenders[n, band].add(rows)

    def flush(self) -> None:
        for key in sorted(self.appenders):
            self.appenders[key].flush()


def banded(counts: Counts, table: str) -> list[pa.Table]:
    """The rows for a `Writer` of that table."""
    if table != "base":
        return [counts.arrow()]
    freq, edges = counts.freq, pairwise([1, *BANDS, 2**31 - 1])
    return [counts.pick(np.flatnonzero((freq >= a) & (freq < b))).arrow() for a, b in edges]


def destination(session: Session, is_last: bool) -> str:
    """The tier for new counts: those of a whole corpus need no merging."""
    return "base" if is_last and not any(session.row("derived/tier_sizes").values()) else "pending"


def settle(session: Session, workers: Workers, everything: bool) -> None:
    """Merge the pending changes with as many runs as they outweigh, or with all and the base.

    It takes a few slices to a transaction. So memory stays flat, each turn reuses the disk space
    that the last one freed, and others get the lock in between.
    """
    with session.reading():
        first = _first_run(session, everything)
        if first is None:
            return
        slices = list(_slices(session, first))
    for start in range(0, len(slices), TURN):
        with session.writing():
            some = slices[start : start + TURN]
            writer = Writer(session, "base", workers.writers)
            merged = workers.results(_take(session, workers, first, bounds) for bounds in some)
            for bounds, bands in zip(some, merged, strict=True):
                if first:
                    session.run("derived/restate", changes=bands[0], run=first, **bounds)
                else:
                    writer.add(bounds["n"], bands)
            writer.flush()


def _first_run(session: Session, everything: bool) -> int | None:
    """The run from which to merge, which is 0 for the base; None if nothing is due."""
    sizes = session.row("derived/tier_sizes")
    if everything:
        return 0 if sizes["pending"] or sizes["recent"] else None
    if sizes["pending"] <= PENDING:
        return None
    if sizes["pending"] + sizes["recent"] > SHARE * sizes["base"]:
        return 0
    found = session.execute("select run, count(*) from _collodb.recent group by run")
    runs = dict(zip(*found.to_pydict().values(), strict=True))
    new = max(runs, default=0) + 1
    return outweighed(runs | {new: sizes["pending"]}, 0) or new


def _slices(session: Session, first: int) -> Iterator[dict[str, int]]:
    """Bounds on the first two words, each holding about SLICE rows of one n."""
    for row in session.rows("derived/tier_cuts", size=SLICE, run=first):
        for low, high in pairwise([0, *row["cuts"], 2**63 - 1]):
            yield {"n": row["n"], "low": low, "high": high}


def _take(session: Session, workers: Workers, first: int, bounds: dict[str, int]) -> Task:
    rows = session.table("derived/tier_rows", run=first, **bounds)
    session.run("derived/tier_delete", run=first, **bounds)
    return workers.submit(_merged, rows, bounds["n"], "recent" if first else "base")


def _merged(rows: pa.Table, n: int, table: str) -> list[pa.Table]:
    words = [rows[f"w{i + 1}"].to_numpy() for i in range(n)]
    total = combine(Counts(words, rows["freq"].to_numpy(), rows["doc_freq"].to_numpy()))
    if table == "recent":
        total = total._replace(words=[*total.words, *[np.zeros_like(total.words[0])] * (5 - n)])
    return banded(total, table)
