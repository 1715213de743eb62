"""`top --window`: the best pairs of words that need not be adjacent."""

import pyarrow as pa

from collodb.analysis import measures, patterns, ranking, shortlist
from collodb.errors import UsageError
from collodb.store.session import Session

PASS = 100_000_000
"""Token pairs for one pass over the corpus, whose distinct content pairs then take under 1 GB."""

ALL_WORDS = 3
"""About how many times as many distinct pairs there are with the stop words."""


def top_pairs(session: Session, options: ranking.Ranking, window: int) -> pa.Table:
    _require_usable(options, window)
    word_ids = None if options.word is None else ranking.word_ids(session, options.word)
    load = session.row("explore/size")["tokens"] * window * (ALL_WORDS if options.all_words else 1)
    parts = load // PASS + 1 if word_ids is None else 1
    critical = ranking.critical_llr(session, 2, options.alpha, options.correction)
    kept = ["ngram", "freq", "mean_offset", "sd_offset"]
    rows = pa.concat_tables(
        shortlist.best(
            session,
            "explore/pairs",
            [*kept, "spread"] if options.measure == "spread" else kept,
            options.measure,
            options.limit,
            window=window,
            min_freq=options.min_freq,
            all_words=options.all_words,
            word_ids=word_ids,
            critical=critical,
            parts=parts,
            part=part,
        )
        for part in range(parts)
    )
    if parts > 1:
        rows = rows.sort_by([("statistic", "descending"), ("ngram", "ascending")])
    return rows.slice(0, options.limit or None).drop_columns("statistic")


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
