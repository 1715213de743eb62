"""Everything that is derived, and the steps that go over all of it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import pyarrow as pa

from collodb.derived import blocks
from collodb.derived.analyses import ANALYSES
from collodb.derived.counts import COUNTS
from collodb.derived.fields import FIELDS
from collodb.derived.function_words import OPEN_PHRASES, WORD_LANGUAGES
from collodb.derived.grammar import LINKS
from collodb.derived.habits import HABITS
from collodb.derived.ledger import Change, Derived
from collodb.derived.postings import POSTINGS
from collodb.derived.workers import Workers
from collodb.storage.session import Session

T = TypeVar("T")

KINDS: tuple[Derived, ...] = (
    POSTINGS,
    ANALYSES,
    WORD_LANGUAGES,
    OPEN_PHRASES,
    HABITS,
    LINKS,
    FIELDS,
    COUNTS,  # last, as it frees the blocks
)


def tables() -> list[str]:
    return ["runs", *(table for kind in KINDS for table in kind.tables)]


def begin(session: Session, workers: Workers, change: Change) -> Callable[[], None]:
    """Set the workers going, and give the function that applies the change."""
    started = [
        (kind, [workers.submit(kind.tally, block) for block in change.blocks] if kind.tally else [])
        for kind in KINDS
    ]

    def apply() -> None:
        while started:
            kind, tallies = started.pop(0)
            kind.apply(session, workers, change, tallies)

    return apply


def apply_stored(session: Session, workers: Workers, documents: str, sign: int) -> None:
    """Add or subtract all that follows from the stored `doc`s of a relation."""
    weighed = ((len(block.words), block) for block in blocks.stored(session, documents))
    for group, is_last in grouped(weighed, workers.tokens):
        max_n, tasks = group[0].max_n, [workers.keep(block) for block in group]
        group.clear()
        begin(session, workers, Change(tasks, sign, max_n, is_last))()
    describe(session, documents, sign)


def describe(session: Session, documents: str, sign: int) -> None:
    """Add or subtract what follows from the rows, but not the text, of the `doc`s of a relation."""
    for kind in KINDS:
        kind.describe(session, documents, sign)


def settle(session: Session, workers: Workers, everything: bool = False) -> None:
    for kind in KINDS:
        kind.settle(session, workers, everything)


def fingerprints(session: Session) -> pa.Table:
    """Those of every kind, each under its `name`."""
    found = {kind.name: kind.fingerprints(session) for kind in KINDS}
    return pa.concat_tables(
        rows.append_column("name", pa.repeat(name, len(rows))) for name, rows in found.items()
    )


def grouped(weighed: Iterable[tuple[int, T]], limit: int) -> Iterator[tuple[list[T], bool]]:
    """Lists of items that weigh about `limit` together, and whether each list is the last."""
    group: list[T] = []
    size = 0
    for weight, item in weighed:
        if group and size + weight > limit:
            yield group, False
            group, size = [], 0
        group.append(item)
        size += weight
    if group:
        yield group, True
