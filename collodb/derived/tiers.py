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
        self.appenders: dict[int, list[Appender]] = {}

    def add(self, n: int, bands: list[pa.Table]) -> None:
        if n not in self.appenders:
            self.appenders[n] = [
                Appender(self.session, self.table, self.threads, n=n) for _ in bands
            ]
        for appender, rows in zip(self.appenders[n], bands, strict=True):
            appender.add(rows)

    def flush(self) -> None:
        for first, *others in self.appenders.values():
            first.flush(*others)


def banded(counts: Counts) -> list[pa.Table]:
    """The rows for a `Writer`. Apart, the rare ones need no bits for their counts."""
    freq, edges = np.abs(counts.freq), pairwise([0, *BANDS, 2**31 - 1])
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
    return workers.submit(_merged, rows, bounds["n"], not first)


def _merged(rows: pa.Table, n: int, is_for_base: bool) -> list[pa.Table]:
    words = [rows[f"w{i + 1}"].to_numpy() for i in range(n)]
    total = combine(Counts(words, rows["freq"].to_numpy(), rows["doc_freq"].to_numpy()))
    if is_for_base:
        return banded(total)
    return [total._replace(words=[*total.words, *[np.zeros_like(total.freq)] * (5 - n)]).arrow()]
