"""`top --window`: the best pairs of words that need not be adjacent."""

import pyarrow as pa

from collodb.analysis import measures, ranking, shortlist
from collodb.errors import UsageError
from collodb.query import phrases
from collodb.storage.session import Session

MAX_REACH = 100
MEMORY = "1200MB"
"""What DuckDB may hold of the pairs, which outnumber the words; the rest goes to disk."""


def top_pairs(session: Session, options: ranking.Ranking, window: int) -> pa.Table:
    measures.require(options.measure, "spread")
    least = 2 if options.measure == "spread" else 1
    if not least <= window <= MAX_REACH:
        raise UsageError(f"--window must be from {least} to {MAX_REACH} words, not {window}.")
    word_ids = None if options.word is None else phrases.word_ids(session, options.word)
    critical = ranking.critical_llr(session, 2, options.alpha, options.correction)
    kept = ["ngram", "freq", "mean_offset", "sd_offset"]
    with session.limited(memory_limit=MEMORY):
        return shortlist.best(
            session,
            "from _collodb.pairs($window, $min_freq, $all_words, $word_ids::integer[]) "
            f"where freq > {measures.call('expected')} "
            f"and ($critical is null or {measures.call('llr')} >= $critical)",
            [*kept, "spread"] if options.measure == "spread" else kept,
            options.measure,
            options.limit,
            window=window,
            min_freq=options.min_freq,
            all_words=options.all_words,
            word_ids=word_ids,
            critical=critical,
        )
