"""`collocates`: the words seen near a phrase, and where they stand."""

import pyarrow as pa

from collodb.analysis import measures, shortlist
from collodb.errors import UsageError
from collodb.query import patterns
from collodb.storage.session import Session


def collocates(
    session: Session,
    phrase: str,
    left: int,
    right: int,
    measure: str,
    min_freq: int,
    limit: int,
    all_words: bool,
) -> pa.Table:
    _require_window(left, right)
    measures.require(measure)
    shortlist.require_floor(min_freq)
    rows = shortlist.best(
        session,
        "analysis/collocates",
        ["word", "freq", "mean_offset", "sd_offset"],
        measure,
        limit,
        ids=patterns.read(session, phrase).ids,
        left=left,
        right=right,
        min_freq=min_freq,
        all_words=all_words,
    )
    return rows.drop_columns("statistic")


def offsets(session: Session, phrase: str, word: str, left: int, right: int) -> pa.Table:
    """How often a word stands at each offset from a phrase."""
    _require_window(left, right)
    node, other = patterns.read(session, phrase), patterns.read(session, word)
    if len(other.ids) > 1 or other.ids == [patterns.ANY]:
        raise UsageError(f"The second of the pair must be one word, not {word!r}.")
    return session.table(
        "analysis/offsets", ids=node.ids, word_id=other.ids[0], left=left, right=right
    )


def _require_window(left: int, right: int) -> None:
    patterns.require_reach("--left", left)
    patterns.require_reach("--right", right)
    if not left and not right:
        raise UsageError("The window is empty. Raise --left or --right above 0.")
