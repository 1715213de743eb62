"""`compare`: the words and phrases that mark one part of the corpus against another."""

import logging
from datetime import UTC, date, datetime

import pyarrow as pa

from collodb.analysis import measures, shortlist
from collodb.analysis.ranking import require_length
from collodb.errors import UsageError
from collodb.query import conditions, phrases
from collodb.storage.session import Session
from collodb.storage.settings import Settings

Since = int | str | date

_log = logging.getLogger(__name__)
_KEPT = "ngram n freq against_freq per_million against_per_million log_ratio ids"


def compare(
    session: Session,
    where: str | None,
    against: str | None,
    since: Since | None,
    n: int | None,
    measure: str,
    min_freq: int,
    limit: int,
    all_words: bool,
) -> pa.Table:
    if where is None and since is None:
        raise UsageError('Say which documents to compare: --where "year >= 2000", or --since 3.')
    measures.require(measure, "log_ratio")
    shortlist.require_floor(min_freq)
    settings = Settings.load(session)
    if n is not None:
        if n < 1:
            raise UsageError("-n must be 1 or more.")
        require_length(settings, n)
    _divide(session, where, against, since)
    rows = shortlist.best(
        session,
        "analysis/compare",
        _KEPT.split(),
        measure,
        limit,
        n=n or 0,
        min_freq=min_freq,
        all_words=all_words,
    )
    if settings.normalize:
        # A single word is already shown as its lemma, or as its commonest spelling.
        ids = [own if len(own) > 1 else [phrases.UNKNOWN] for own in rows["ids"].to_pylist()]
        rows = phrases.reworded(session, rows, "ngram", ids)
    return rows.drop_columns(["ids", "statistic"])


def _divide(session: Session, where: str | None, against: str | None, since: Since | None) -> None:
    """Fill the temporary table `divided`."""
    if against is None and since is not None:
        against = where
    parts = {}
    for side, condition in (("focus", where), ("against", against)):
        parts[side] = "_collodb.documents"
        if condition is not None:
            if side == "against" and not condition.strip():
                raise UsageError("--against is empty. Leave it out to compare with the rest.")
            conditions.choose(session, condition, side)
            parts[side] = f"temp.{side}"
    after = 0 if since is None else _commit(session, since)
    sizes = session.row("analysis/divide", parts, since=after)
    if not sizes["focus"]:
        _log.warning("Nothing to compare: no document with any text was chosen.")
    elif not sizes["against"]:
        _log.warning("Nothing to compare: no text is left to set those documents against.")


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
    except ValueError as error:
        raise UsageError(
            f"--since takes a commit, or a time such as 2025-03-01T08:00, not {text!r}."
        ) from error
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return session.row("analysis/last_commit", moment=moment)["commit"]
