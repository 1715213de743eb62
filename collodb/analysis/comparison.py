"""`compare`: the words and phrases that mark one part of the corpus against another."""

import logging
from dataclasses import dataclass
from datetime import UTC, date, datetime

import pyarrow as pa

from collodb.analysis import measures, shortlist
from collodb.analysis.ranking import require_length
from collodb.errors import UsageError
from collodb.query import conditions, phrases
from collodb.storage.session import Session
from collodb.storage.settings import Settings

Since = int | str | date

RARITY = 1000
"""The Kth best row seldom occurs less than once in K times this many words of the focus."""

_log = logging.getLogger(__name__)
_KEPT = "ngram n freq against_freq per_million against_per_million log_ratio ids"


@dataclass(frozen=True)
class Keyness:
    """How `compare` ranks."""

    n: int | None
    measure: str
    min_freq: int
    limit: int
    all_words: bool

    def __post_init__(self) -> None:
        measures.require(self.measure, "log_ratio")


def compare(
    session: Session, where: str | None, against: str | None, since: Since | None, options: Keyness
) -> pa.Table:
    if where is None and since is None:
        raise UsageError(
            'Say what to compare: --where "year >= 2000", --since 3, or --reference OTHER.duckdb.'
        )
    require_length(Settings.load(session), options.n or 1)
    focus, other = _divide(session, where, against, since)
    tables = "_collodb.compare('temp.divided', $n, $min_freq, $all_words)"
    floor = options.min_freq
    if options.measure in measures.BOUNDED and options.limit and focus and other:
        # A high floor reads far less. If that was too high, its last row shows one that is not.
        guess = focus // (options.limit * RARITY)
        if guess > 2 * floor:
            rows = _ranked(session, tables, options, guess)
            floor = _safe_floor(session, rows, options, guess)
            if floor == guess:
                return _shown(session, rows, options, True)
    return _shown(session, _ranked(session, tables, options, floor), options, focus * other > 0)


def compare_indexes(session: Session, reference: Session, options: Keyness) -> pa.Table:
    """What marks one index against another. Both are being read."""
    own, other = Settings.load(session), Settings.load(reference)
    if (own.keep_case, own.normalize) != (other.keep_case, other.normalize):
        raise UsageError(
            f"{reference.path} counts words in another way. "
            "Rebuild one of the two, so that --keep-case and --normalize agree."
        )
    for settings in (own, other):
        require_length(settings, options.n or 1)
    wanted = session.table(
        "analysis/key_phrases",
        n=options.n or 0,
        max_n=other.max_n,
        min_freq=options.min_freq,
        all_words=options.all_words,
    )
    counts = reference.table("analysis/reference_counts", wanted=wanted.select(["place", "keys"]))
    size = reference.execute("select sum(tokens)::bigint from _collodb.documents")[0][0].as_py()
    if not size:
        _log.warning("Nothing to compare: %s has no text.", reference.path)
    session.run("analysis/against_reference", wanted=wanted, counts=counts, size=size or 0)
    rows = _ranked(session, "temp.compared", options, options.min_freq)
    return _shown(session, rows, options, bool(size))


def _ranked(session: Session, tables: str, options: Keyness, floor: int) -> pa.Table:
    return shortlist.best(
        session,
        f"from {tables} where freq > {measures.call('expected')}",
        _KEPT.split(),
        options.measure,
        options.limit,
        n=options.n or 0,
        min_freq=floor,
        all_words=options.all_words,
    )


def _safe_floor(session: Session, rows: pa.Table, options: Keyness, most: int) -> int:
    """A floor up to `most` below which nothing can reach the last of the rows.

    A phrase scores best if the other side lacks it.
    """
    if len(rows) < options.limit:
        return options.min_freq
    statistic = measures.statistic(options.measure)
    found = session.execute(
        f"with last_row as (select left_freq, total, {statistic} as score from weakest) "
        "select max(freq) from (select *, freq as doc_freq, freq as right_freq "
        f"from last_row, range($most) as freqs (freq)) where freq > 0 and {statistic} < score",
        weakest=rows[-1:],
        most=most,
    )
    return max(options.min_freq, (found[0][0].as_py() or 0) + 1)


def _shown(session: Session, rows: pa.Table, options: Keyness, has_sides: bool) -> pa.Table:
    if has_sides and not rows:
        _log.warning(
            "Nothing that occurs %d times or more is commoner there. Try a lower --min-freq.",
            options.min_freq,
        )
    if Settings.load(session).normalize:
        # A single word is already shown as its lemma, or as its commonest spelling.
        ids = [own if len(own) > 1 else [phrases.UNKNOWN] for own in rows["ids"].to_pylist()]
        rows = phrases.reworded(session, rows, "ngram", ids)
    return rows.drop_columns("ids")


def _divide(
    session: Session, where: str | None, against: str | None, since: Since | None
) -> tuple[int, int]:
    """Fill the temporary table `divided`, and give the words on its two sides."""
    if against is None and since is not None:
        against = where
    if against is not None and not against.strip():
        raise UsageError("--against is empty. Leave it out to compare with the rest.")
    for side, condition in (("focus", where), ("against", against)):
        conditions.choose(session, "true" if condition is None else condition, side)
    sizes = session.row("analysis/divide", since=0 if since is None else _commit(session, since))
    if not sizes["focus"]:
        _log.warning("Nothing to compare: no document with any text was chosen.")
    elif not sizes["against"]:
        _log.warning("Nothing to compare: no text is left to set those documents against.")
    return sizes["focus"], sizes["against"]


def _commit(session: Session, since: Since) -> int:
    """The commit after which documents count as new."""
    text = since.isoformat() if isinstance(since, date) else str(since).strip()
    if text.isdecimal():
        last = session.row("analysis/last_commit", moment=None)["commit"]
        if int(text) > last:
            raise UsageError(
                f"There is no commit {text}; the last is {last}. `collodb info` lists them. "
                "For a time, give a whole date, such as 2025-03-01."
            )
        return int(text)
    try:
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError) as error:
        raise UsageError(
            f"--since takes a commit, or a time such as 2025-03-01T08:00, not {text!r}."
        ) from error
    return session.row("analysis/last_commit", moment=moment)["commit"]
