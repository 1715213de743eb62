"""Adding counts to the index, and moving them down its tiers: pending, recent, base.

The views add the tiers up, so every state here reads the same; settling only makes it quicker.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from collodb.store.counting import SPELLINGS, Counts, combine
from collodb.store.session import Session
from collodb.store.workers import Task, Workers

SLICE = 1 << 20
"""Rows, or tokens, that are sorted together."""

FREQUENT = 3
"""Rows that reach the default floor are stored apart, so that a ranking skips all the others."""


class Appender:
    """Gathers rows until DuckDB can write them as whole row groups, in parallel."""

    def __init__(self, session: Session, table: str) -> None:
        self.session, self.table = session, table
        self.parts: list[pa.Table] = []

    def add(self, rows: pa.Table) -> None:
        self.parts.append(rows)
        if sum(map(len, self.parts)) >= SLICE or sum(p.nbytes for p in self.parts) >= 128 << 20:
            self.flush()

    def flush(self) -> None:
        if self.parts:
            rows, self.parts = pa.concat_tables(self.parts), []
            self.session.run("store/append", {"table": self.table}, new_rows=rows)


def add(
    session: Session, workers: Workers, parts: Sequence[Task], max_n: int, table: str = "pending"
) -> None:
    """Add up the results of `count` tasks, and put them in the index."""

    def total(n: int, low: int = 0, high: int = 2**31 - 1) -> Task:
        return workers.submit(combine, *(workers.submit(_cut, p, n, low, high) for p in parts))

    if not parts:
        return
    words: Counts = total(1).result()
    session.run("store/add_word_counts", changes=words.arrow())
    if session.row("store/settings")["normalize"]:
        session.run("store/add_spellings", changes=total(SPELLINGS).result().arrow())
    mass = np.abs(words.freq).cumsum()
    cuts = words.words[0][mass.searchsorted(np.arange(SLICE, mass.max(initial=0), SLICE))]
    edges = np.unique([0, *cuts, 2**31 - 1]).tolist()
    slices = (total(n, *edge) for n in range(2, max_n + 1) for edge in pairwise(edges))
    _write(session, workers, slices, table)


def _cut(counts: dict[int, Counts], n: int, low: int, high: int) -> Counts:
    first = counts[n].words[0]
    return counts[n].pick(slice(*first.searchsorted(np.array([low, high], first.dtype))))


def _write(session: Session, workers: Workers, slices: Iterable[Task], table: str) -> None:
    appenders = Appender(session, table), Appender(session, table)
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
    return "base" if last and not any(session.row("store/tier_sizes").values()) else "pending"


def absorb(session: Session) -> None:
    """Turn pending changes into recent counts, if the recent tier has room for them."""
    sizes = session.row("store/tier_sizes")
    if sizes["pending"] and sizes["pending"] + sizes["recent"] <= max(sizes["base"] // 32, 100_000):
        session.run("store/absorb")


def settle(session: Session, workers: Workers, everything: bool = False) -> None:
    """Merge all tiers into a new base, if changes are still pending.

    The new base grows out of sight over many short transactions, between which others get their
    turn. If one of them writes, the job passes to it.
    """
    with session.reading():
        sizes = session.row("store/tier_sizes")
    if not (sizes["pending"] or (everything and sizes["recent"])):
        return
    draft = {"table": f"draft_{uuid.uuid4().hex}"}
    with session.writing():
        drop_drafts(session)
        _create_like(session, draft["table"], "base")
        state = session.row("store/draft_state", name=draft["table"])
        ranges = list(_ranges(session))
    per_turn = 8
    for start in range(0, max(len(ranges), 1), per_turn):
        session.database.give_way()
        with session.writing():
            if session.row("store/draft_state", name=draft["table"]) != state:
                return
            slices = (
                workers.submit(_merged, session.table("store/tier_range", **bounds), bounds["n"])
                for bounds in ranges[start : start + per_turn]
            )
            _write(session, workers, slices, draft["table"])
            if start + per_turn >= len(ranges):
                swap(session, draft["table"], "base")
                for table in ("recent", "pending"):
                    clear(session, table)


def _ranges(session: Session) -> Iterator[dict[str, int]]:
    """Bounds on the first two words, each holding about SLICE rows of one n."""
    for row in session.rows("store/tier_cuts", size=SLICE):
        edges = [0, *row["cuts"], 2**63 - 1]
        for low, high in pairwise(edges):
            yield {"n": row["n"], "low": low, "high": high}


def _merged(rows: pa.Table, n: int) -> Counts:
    words = tuple(rows[f"w{i + 1}"].to_numpy() for i in range(n))
    return combine(Counts(words, rows["freq"].to_numpy(), rows["doc_freq"].to_numpy()))


def drop_drafts(session: Session) -> None:
    for row in session.rows("store/drafts"):
        session.run("store/drop", row)


def _create_like(session: Session, table: str, model: str) -> None:
    columns = session.row("store/table_columns", name=model)["columns"]
    session.run("store/create_table", {"table": table, "columns": columns})


def swap(session: Session, draft: str, table: str) -> None:
    session.run("store/drop", {"table": table})
    session.run("store/rename", {"table": draft, "name": table})


def clear(session: Session, table: str) -> None:
    """Empty a table at once; DELETE would log every row."""
    _create_like(session, "draft_empty", table)
    swap(session, "draft_empty", table)
