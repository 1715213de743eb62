"""The counts of words and n-grams."""

from collections.abc import Sequence

import pyarrow as pa

from collodb.derived import counting, tiers
from collodb.derived.appending import Appender
from collodb.derived.ledger import Change, Derived
from collodb.derived.postings import POSTINGS
from collodb.derived.workers import Task, Workers
from collodb.storage.session import Session

RANGE = 1 << 19
"""Tokens that are counted together: few enough to stay in the processor's cache."""


class Counts(Derived):
    """N-grams are in the tiers, and words in the columns `freq` and `doc_freq` of `words`."""

    name = "counts"
    tables = ("base", "recent", "pending")
    tally = staticmethod(counting.frequencies)

    def apply(
        self, session: Session, workers: Workers, change: Change, tallies: Sequence[Task]
    ) -> None:
        firsts = counting.ranges([task.result() for task in tallies], RANGE * workers.coarseness)
        shares = [workers.submit(counting.share_out, block, firsts) for block in change.blocks]
        change.blocks.clear()
        table, run = tiers.destination(session, change.is_last), POSTINGS.next_run(session)
        tasks = (
            workers.submit(_count, nth, change.max_n, change.sign, *shares)
            for nth in range(len(firsts))
        )
        grams, words = tiers.Writer(session, table, workers.writers), []
        postings = Appender(session, POSTINGS.tables[0], workers.writers, run=run)
        for found, (own,), *longer in workers.results(tasks):
            postings.add(found)
            words.append(own)
            for n, bands in enumerate(longer, 2):
                grams.add(n, bands)
        grams.flush()
        postings.flush()
        POSTINGS.note(session, run, postings.count)
        session.run("derived/add_word_counts", changes=pa.concat_tables(words))

    def settle(self, session: Session, workers: Workers, everything: bool) -> None:
        tiers.settle(session, workers, everything)

    def fingerprints(self, session: Session) -> pa.Table:
        return session.table("derived/count_fingerprints")


def _count(nth: int, max_n: int, sign: int, *blocks: counting.Shares) -> Sequence[object]:
    """A range's postings, its words' counts, and the bands of its n-grams for each n."""
    postings, counts = counting.count(blocks, nth, max_n)
    if sign < 0:
        postings = postings.slice(0, 0)
        counts = [own._replace(freq=-own.freq, doc_freq=-own.doc_freq) for own in counts]
    return [postings, [counts[0].arrow()], *map(tiers.banded, counts[1:])]


COUNTS = Counts()
