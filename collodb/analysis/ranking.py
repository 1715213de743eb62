"""The best n-grams of one length."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from collodb.analysis import measures
from collodb.errors import UsageError
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.storage.settings import MAX_N, Settings

IDS = ["w1", "w2", "w3", "w4", "w5"]

RARITY = 5000
"""The Kth best pair of a corpus seldom occurs less than once in K times this many words."""


@dataclass(frozen=True)
class Ranking:
    """What is to be ranked, and how."""

    n: int
    measure: str
    min_freq: int
    limit: int
    word: str | None = None
    kind: str | None = None
    all_words: bool = False
    split: str = "last"
    basis: str = "tokens"
    pos: str | None = None
    alpha: float | None = None
    correction: str = "none"
    min_docs: int | None = None
    max_docs: int | None = None
    window: int | None = None
    relation: str | None = None

    def __post_init__(self) -> None:
        if self.alpha is not None and not 0 < self.alpha <= 1:
            raise UsageError("--alpha must be above 0 and at most 1.")
        if self.split == "weakest" and self.basis == "positions":
            raise UsageError("--split weakest needs --basis tokens.")
        if self.pos is not None and len(self.pos.split()) != self.n:
            raise UsageError(f"--pos needs one tag for each of the {self.n} words; see -n.")

    @property
    def is_independent(self) -> bool:
        return self.basis == "positions" and self.n == 3


def top(session: Session, options: Ranking) -> pa.Table:
    n, measure = options.n, options.measure
    if measure == "llr_independent" and not options.is_independent:
        raise UsageError("llr_independent needs -n 3 --basis positions.")
    if measure == "spread":
        raise UsageError("spread needs --window, as in --window 5.")
    measures.require(measure, "llr_independent")
    settings = Settings.load(session)
    require_length(settings, n)
    values = vars(options) | {
        "word_ids": None,
        "limit": None if options.pos else options.limit or None,
    }
    if options.word is not None or options.pos or settings.normalize:
        from collodb.query import attributes, phrases  # which load the tokeniser

        if options.word is not None:
            values["word_ids"] = phrases.word_ids(session, options.word)
        if options.pos:
            attributes.require(session, "tag", "--pos")
    if n == 1:
        return _word_list(session, options, values)

    values["by_count"] = measure in measures.COUNTS
    values["critical"] = critical_llr(session, n, options.alpha, options.correction)
    query = statements.chain(*_steps(options))
    for floor in _floors(session, options):
        rows = _tagged(session, session.execute(query, floor=floor, **values), options)
        if floor == options.min_freq or _is_final(session, rows, options, floor):
            break
    if settings.normalize:
        rows = phrases.reworded(session, rows, "ngram", _ids(rows, n))
    return rows.drop_columns([*IDS, "statistic"])


def _word_list(session: Session, options: Ranking, values: dict[str, Any]) -> pa.Table:
    if options.measure not in ("llr", *measures.COUNTS) or options.alpha or options.kind:
        raise UsageError(
            "Single words have no association to measure. Rank them by freq or doc_freq, "
            "or against general language with `collodb terms -n 1`."
        )
    steps = [("candidates", "analysis/word_list"), ("best", "analysis/best_words")]
    query = statements.chain(*((name, statements.text(file)) for name, file in steps))
    by_docs = options.measure == "doc_freq"
    rows = session.execute(query, floor=options.min_freq, by_docs=by_docs, **values)
    return _tagged(session, rows, options).drop_columns("w1")


def _tagged(session: Session, rows: pa.Table, options: Ranking) -> pa.Table:
    if not options.pos:
        return rows
    return tagged(session, rows, _ids(rows, options.n), options.pos, options.limit or None)


def tagged(
    session: Session, rows: pa.Table, ids: pa.Array | pa.ChunkedArray, pos: str, limit: int | None
) -> pa.Table:
    """The first rows whose `ids` are most often tagged as `pos`. It reads no more than it needs."""
    from collodb.query import matcher

    slots = ("|".join(map(re.escape, slot.split("|"))) for slot in pos.split())
    pattern = re.compile(" ".join("(" + s.replace(r"\*", r"\S*") + ")" for s in slots), re.I)
    fits: list[bool] = []
    while len(fits) < len(rows) and sum(fits) < (limit or len(rows)):
        some = ids.slice(len(fits), limit and 4 * len(fits) + 10 * limit)
        fits += (any(map(pattern.fullmatch, ties)) for ties in matcher.taggings(session, some))
    return rows[: len(fits)].filter(pa.array(fits, pa.bool_()))[:limit]


def _ids(rows: pa.Table, n: int) -> pa.Array:
    runs = zip(*rows.select(IDS[:n]).to_pydict().values(), strict=True)
    return pa.array(runs, pa.list_(pa.int32()))


def _steps(options: Ranking) -> Iterator[tuple[str, str]]:
    """The query, as named steps that each read the one before."""
    text = statements.text
    yield "candidates", text("analysis/candidates")
    if options.split == "weakest":
        yield "tables", text("analysis/tables_splits")
    elif options.is_independent:
        yield "placed", text("analysis/tables_positions")
        yield "tables", text("analysis/tables_independent")
    else:
        is_placed = options.basis == "positions"
        yield "tables", text("analysis/tables_positions") if is_placed else "from candidates"
    yield "rated", f"select *, {measures.statistic(options.measure)} as statistic from tables"
    yield (
        "listed",
        text("analysis/weakest" if options.split == "weakest" else "analysis/above_chance"),
    )
    yield "best", text("analysis/top")
    columns = measures.columns(options.measure)
    yield "shown", f"select *, {columns} from best order by statistic desc nulls last, ngram"


def _floors(session: Session, options: Ranking) -> list[int]:
    """Floors to try in turn. A high one reads next to nothing, and is nearly always enough."""
    is_bounded = options.measure in measures.BOUNDED and options.basis == "tokens"
    if not (is_bounded and options.limit) or options.word or options.max_docs:
        return [options.min_freq]
    total = session.execute("select _collodb.total() as total")["total"][0].as_py()
    floor = total // (options.limit * RARITY * (options.n - 1) ** 2)
    return [*(f for f in (floor, floor // 8) if f > 4 * options.min_freq), options.min_freq]


def _is_final(session: Session, rows: pa.Table, options: Ranking, floor: int) -> bool:
    """Whether the last row beats all that is rarer than the floor.

    Such a phrase scores best if its parts occur nowhere else.
    """
    if len(rows) < options.limit:
        return False
    last = rows.slice(len(rows) - 1).select(["statistic", "total"]).to_pylist()[0]
    table = "select $f as freq, $f as doc_freq, $f as left_freq, $f as right_freq, $total as total"
    query = f"select {measures.statistic(options.measure)} from ({table})"
    bound = session.execute(query, f=floor, total=last["total"]).column(0)[0].as_py()
    return last["statistic"] is not None and last["statistic"] >= bound


def require_length(settings: Settings, n: int) -> None:
    if n > settings.max_n:
        remedy = f"Recount it with: collodb rebuild INDEX --max-n {n}" if n <= MAX_N else ""
        raise UsageError(
            f"The index counts phrases of up to {settings.max_n} words, not {n}. {remedy}".strip()
        )


def critical_llr(session: Session, n: int, alpha: float | None, correction: str) -> float | None:
    """The log-likelihood from which `p_llr` passes the test."""
    if alpha is None:
        return None
    from scipy.special import ndtri_exp

    tests = session.row("analysis/tests", n=n)["tests"] if correction == "bonferroni" else 1
    return float(ndtri_exp(math.log(alpha / 2) - math.log(max(tests, 1)))) ** 2
