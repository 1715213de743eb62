"""`top --window`: the best pairs of words that need not be adjacent."""

import pyarrow as pa

from collodb.analysis import measures, ranking, shortlist
from collodb.errors import UsageError
from collodb.query import patterns
from collodb.storage.session import Session

MEMORY = "1200MB"
"""What DuckDB may hold of the pairs, which outnumber the words; the rest goes to disk."""


def top_pairs(session: Session, options: ranking.Ranking, window: int) -> pa.Table:
    _require_usable(options, window)
    word_ids = None if options.word is None else ranking.word_ids(session, options.word)
    critical = ranking.critical_llr(session, 2, options.alpha, options.correction)
    kept = ["ngram", "freq", "mean_offset", "sd_offset"]
    with session.limited(memory_limit=MEMORY):
        rows = shortlist.best(
            session,
            "analysis/pairs",
            [*kept, "spread"] if options.measure == "spread" else kept,
            options.measure,
            options.limit,
            window=window,
            min_freq=options.min_freq,
            all_words=options.all_words,
            word_ids=word_ids,
            critical=critical,
        )
    return rows.drop_columns("statistic")


def _require_usable(options: ranking.Ranking, window: int) -> None:
    measures.require(options.measure, "spread")
    patterns.require_reach("--window", window, 2 if options.measure == "spread" else 1)
    for option, given in (
        (f"-n {options.n}", options.n != 2),
        ("--kind", options.kind is not None),
        ("--pos", options.pos is not None),
    ):
        if given:
            raise UsageError(f"--window ranks pairs of any two words. Leave out {option}.")
