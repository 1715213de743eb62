"""`collocates`: the words seen near a phrase, and where they stand."""

import logging
from dataclasses import dataclass

import pyarrow as pa

from collodb.analysis import measures, periods, shortlist
from collodb.errors import UsageError
from collodb.query import attributes, matcher, patterns, phrases
from collodb.storage.session import Session

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Window:
    """The options of `collocates`."""

    left: int = 5
    right: int = 5
    measure: str = "llr"
    min_freq: int = 3
    limit: int = 20
    all_words: bool = False
    pos: str | None = None
    by: str | None = None
    per: str | None = None
    where: str | None = None

    def __post_init__(self) -> None:
        if not self.left and not self.right:
            raise UsageError("The window is empty. Raise --left or --right above 0.")
        measures.require(self.measure)
        periods.require_by(self.by, self.per)


def collocates(session: Session, phrase: str, window: Window, is_quiet: bool = False) -> pa.Table:
    """With `by`, the first column holds the periods."""
    tag_ids = None if window.pos is None else attributes.tag_ids(session, window.pos)
    (pattern,) = patterns.read(session, [phrase])
    heading = periods.divide(session, window.by or "0 + 0", window.per, window.where)
    within = matcher.EVERYWHERE if window.where is None else "temp.periods"
    matcher.find(session, [pattern], within)
    is_whole = window.where is None and window.by is None
    session.run("analysis/margins", is_whole=is_whole, tag_ids=tag_ids, min_freq=window.min_freq)
    if not (is_whole or window.all_words):
        session.run("analysis/margin_stops")
    kept = ["word", "freq", "mean_offset", "sd_offset", "node_freq"]
    rows = shortlist.best(
        session,
        "from _collodb.collocates('temp.hits', 'temp.periods', 'temp.margins', "
        "$left, $right, $tag_ids::integer[], $min_freq, $all_words)",
        kept if window.by is None else ["period", *kept],
        window.measure,
        window.limit,
        dice_margins="node_freq, right_freq",
        left=window.left,
        right=window.right,
        tag_ids=tag_ids,
        min_freq=window.min_freq,
        all_words=window.all_words,
    )
    if not rows and not is_quiet:
        if hits := matcher.count(session):
            _log.warning(
                "%r has %s, but no word that fits is near it %d times or more. "
                "Lower --min-freq, or keep stop words with --all-words.",
                phrase, f"{hits:,} hits" if hits > 1 else "one hit", window.min_freq,
            )  # fmt: skip
        else:
            matcher.explain(session, pattern, within)
    rows = rows.drop_columns("node_freq").append_column("node_freq", rows["node_freq"])
    return rows if window.by is None else periods.headed(rows, heading)


def offsets(session: Session, phrase: str, word: str, window: Window) -> pa.Table:
    """How often a word stands at each offset from a phrase."""
    ids = pa.array(phrases.word_ids(session, word, "The second of the pair"), pa.int32())
    matcher.find(session, patterns.read(session, [phrase]), matcher.chosen(session, window.where))
    return session.execute(
        "from _collodb.offsets('temp.hits', partner_ids, $left, $right)",
        partner_ids=pa.table({"word": ids}),
        left=window.left,
        right=window.right,
    )
