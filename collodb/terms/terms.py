"""`terms`: the corpus's ranked terms of two or more words."""

import pyarrow as pa

from collodb.errors import UsageError
from collodb.query import phrases
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.storage.settings import MAX_N, Settings
from collodb.terms.elision import unelided

IDS = ["w1", "w2", "w3", "w4", "w5"]
MIN_FREQ, THRESHOLD = 3, 0.3
"""From what frequency and normalised PMI a term is joined, unless the user says otherwise."""
COLUMNS = ("score", "freq", "doc_freq")
"""The measures that every ranking shows."""


def terms(
    session: Session,
    measure: str,
    statistic: str,
    n: int | None,
    kind: str | None,
    min_freq: int,
    limit: int | None,
) -> pa.Table:
    """The best terms by `statistic`, which is the SQL for `measure`."""
    require_floor(min_freq)
    if n is not None and not 2 <= n <= MAX_N:
        raise UsageError(f"-n must be from 2 to {MAX_N}. Single words are in `unigrams`.")
    _require_length(session, n or 2)
    parts = {
        "valued": statements.text("terms/c_value") if measure == "c_value" else "from listed",
        "shown": "" if measure in COLUMNS else f", {statistic} as {measure}",
        "statistic": measure,
    }
    rows = session.table("terms/terms", parts, n=n, kind=kind, min_freq=min_freq, limit=limit)
    return worded(session, rows)


def phrase_list(session: Session, min_freq: int, threshold: float) -> list[str]:
    """The terms that `tag` joins, best first."""
    require_floor(min_freq)
    if not -1 <= threshold <= 1:
        raise UsageError("--threshold is a normalised PMI, and must be from -1 to 1.")
    rows = session.table("terms/phrase_list", min_freq=min_freq, threshold=threshold)
    return worded(session, rows)["term"].to_pylist()


def worded(session: Session, rows: pa.Table) -> pa.Table:
    """Rows without their word ids, and with phrases of stems or lemmas as they were written."""
    if Settings.load(session).normalize:
        padded = zip(*rows.select(IDS).to_pydict().values(), strict=True)
        # A single word is shown as in `unigrams`.
        ids = [[i for i in row if i] if row[1] else [phrases.UNKNOWN] for row in padded]
        before = rows["term"].to_pylist()
        after = phrases.reworded(session, rows, "term", ids)["term"].to_pylist()
        shown = [a if a == b else unelided(b) for a, b in zip(before, after, strict=True)]
        rows = rows.set_column(rows.column_names.index("term"), "term", pa.array(shown, "string"))
    return rows.drop_columns(IDS)


def require_floor(min_freq: int) -> None:
    if min_freq < 1:
        raise UsageError("--min-freq must be 1 or more.")


def _require_length(session: Session, n: int) -> None:
    if n > (max_n := Settings.load(session).max_n):
        raise UsageError(
            f"The index counts phrases of up to {max_n} words, not {n}. "
            f"Recount it with: collodb rebuild INDEX --max-n {n}"
        )
