"""Adding counts to the index, and moving them down its tiers: pending, recent, base.

The views add the tiers up, so every state here reads the same; settling only makes it quicker.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from collodb.derived.counting import SPELLINGS, Counts, combine
from collodb.derived.workers import Task, Workers
from collodb.storage import statements
from collodb.storage.session import Session

SLICE = 1 << 20
"""Rows, or tokens, that are sorted together."""

TURN = 8
"""Slices that are merged in one transaction."""

FREQUENT = 3
"""Rows that reach the default floor are stored apart, so that a ranking skips all the others."""


ROW_GROUP = 122_880


class Appender:
    """Gathers rows into whole row groups, which DuckDB writes in parallel and without copying."""

    def __init__(self, session: Session, table: str, threads: int) -> None:
        self.session, self.table, self.threads = session, table, threads
        self.parts: list[pa.Table] = []

    def add(self, rows: pa.Table) -> None:
        self.parts.append(rows)
        size, groups = sum(p.nbytes for p in self.parts), sum(map(len, self.parts)) // ROW_GROUP
        if size >= 256 << 20:
            self.flush()
        elif groups >= self.threads and size >= 32 << 20:
            self.flush(groups // self.threads * self.threads * ROW_GROUP)

    def flush(self, count: int | None = None) -> None:
        if not self.parts:
            return
        rows = pa.concat_tables(self.parts)
        count = len(rows) if count is None else count
        self.parts = [rows.slice(count)] if count < len(rows) else []
        if count:
            groups = (
                rows.slice(at, ROW_GROUP).combine_chunks() for at in range(0, count, ROW_GROUP)
            )
            self.session.run(
                "derived/append", {"table": self.table}, new_rows=pa.concat_tables(groups)
            )


def add(
    session: Session, workers: Workers, parts: Sequence[Task], max_n: int, table: str = "pending"
) -> None:
    """Add up the results of `count` tasks, and put them in the index."""

    def total(n: int, low: int = 0, high: int = 2**31 - 1) -> Task:
        return workers.submit(combine, *(workers.submit(_cut, p, n, low, high) for p in parts))

    if not parts:
        return
    words: Counts = total(1).result()
    session.run("derived/add_word_counts", changes=words.arrow())
    if session.row("storage/settings")["normalize"]:
        session.run("derived/add_spellings", changes=total(SPELLINGS).result().arrow())
    mass = np.abs(words.freq).cumsum()
    step = SLICE * workers.coarseness
    cuts = words.words[0][mass.searchsorted(np.arange(step, mass.max(initial=0), step))]
    edges = np.unique([0, *cuts, 2**31 - 1]).tolist()
    slices = (total(n, *edge) for n in range(2, max_n + 1) for edge in pairwise(edges))
    _write(session, workers, slices, table)


def _cut(counts: dict[int, Counts], n: int, low: int, high: int) -> Counts:
    first = counts[n].words[0]
    return counts[n].pick(slice(*first.searchsorted(np.array([low, high], first.dtype))))


def _write(session: Session, workers: Workers, slices: Iterable[Task], table: str) -> None:
    appenders = [Appender(session, table, workers.writers) for _ in range(2)]
    for halves in workers.results(workers.submit(_by_frequency, task) for task in slices):
        for appender, half in zip(appenders, halves, strict=True):
            appender.add(half.arrow())
    for appender in appenders:
        appender.flush()


def _by_frequency(counts: Counts) -> tuple[Counts, Counts]:
    frequent = counts.freq >= FREQUENT
    return counts.pick(np.flatnonzero(frequent)), counts.pick(np.flatnonzero(~frequent))


def destination(session: Session, last: bool) -> str:
    """The tier for new counts: those of a whole corpus need no merging."""
    return "base" if last and not any(session.row("derived/tier_sizes").values()) else "pending"


def absorb(session: Session) -> None:
    """Turn pending changes into recent counts, if the recent tier has room for them."""
    sizes = session.row("derived/tier_sizes")
    if sizes["pending"] and sizes["pending"] + sizes["recent"] <= max(sizes["base"] // 32, 100_000):
        session.run("derived/absorb")


def settle(session: Session, workers: Workers, everything: bool = False) -> None:
    """Merge the other tiers into the base, if changes are still pending.

    It takes a few slices to a transaction. So memory stays flat, each turn reuses the disk space
    that the last one freed, and others get the lock in between.
    """
    with session.reading():
        sizes = session.row("derived/tier_sizes")
        if not (sizes["pending"] or (everything and sizes["recent"])):
            return
        ranges = list(_ranges(session))
    for start in range(0, len(ranges), TURN):
        session.database.give_way()
        with session.writing():
            _write(session, workers, _taken(session, workers, ranges[start : start + TURN]), "base")


def _taken(session: Session, workers: Workers, ranges: list[dict[str, int]]) -> Iterator[Task]:
    for bounds in ranges:
        parts = {"slice": statements.text("derived/tier_slice")}
        rows = session.table("derived/tier_rows", parts, **bounds)
        session.run("derived/tier_delete", parts, **bounds)
        yield workers.submit(_merged, rows, bounds["n"])


def _ranges(session: Session) -> Iterator[dict[str, int]]:
    """Bounds on the first two words, each holding about SLICE rows of one n."""
    for row in session.rows("derived/tier_cuts", size=SLICE):
        edges = [0, *row["cuts"], 2**63 - 1]
        for low, high in pairwise(edges):
            yield {"n": row["n"], "low": low, "high": high}


def _merged(rows: pa.Table, n: int) -> Counts:
    words = tuple(rows[f"w{i + 1}"].to_numpy() for i in range(n))
    return combine(Counts(words, rows["freq"].to_numpy(), rows["doc_freq"].to_numpy()))
