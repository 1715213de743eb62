"""The forms, lemmas and tags that each counted word has had."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from collodb.derived import arrays
from collodb.derived.blocks import Block
from collodb.derived.ledger import Change, Ledger
from collodb.derived.workers import Task, Workers
from collodb.storage.session import Session

_COLUMNS = {"word": "words", "form": "forms", "lemma": "lemmas", "tag": "tags"}


def _tally(block: Block) -> pa.Table | None:
    if not any(map(block.has, ("forms", "lemmas", "tags"))):
        return None
    words, *others = map(block.column, _COLUMNS.values())
    chosen = np.flatnonzero((words != 0) & (np.bitwise_or.reduce(others) != 0))
    rows, freq = arrays.distinct_rows([column.take(chosen) for column in (words, *others)])
    return pa.table([*rows, freq], [*_COLUMNS, "freq"])


class Analyses(Ledger):
    def apply(
        self, session: Session, workers: Workers, change: Change, tallies: Sequence[Task]
    ) -> None:
        run = self.next_run(session)
        super().apply(session, workers, change, tallies)
        if self.next_run(session) > run:
            session.run("derived/set_labels", run=run)


ANALYSES = Analyses("analyses", tuple(_COLUMNS), ("freq",), _tally)
