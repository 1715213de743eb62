"""`top`: the best n-grams of one length."""

import math
import re
from dataclasses import dataclass

import pyarrow as pa

from collodb.analysis import measures
from collodb.derived.counting import MAX_N
from collodb.errors import UsageError
from collodb.query import phrases
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.storage.settings import Settings

IDS = ["w1", "w2", "w3", "w4", "w5"]


@dataclass(frozen=True)
class Ranking:
    """The options of `top`."""

    n: int
    measure: str
    min_freq: int
    limit: int
    word: str | None
    kind: str | None
    all_words: bool
    split: str
    basis: str
    pos: str | None
    alpha: float | None
    correction: str

    def __post_init__(self) -> None:
        measures.require_choice("--kind", self.kind, (None, "open", "compositional"))
        measures.require_choice("--split", self.split, ("last", "weakest"))
        measures.require_choice("--basis", self.basis, ("tokens", "positions"))
        measures.require_choice("--correction", self.correction, ("bonferroni", "none"))
        if not 2 <= self.n <= MAX_N:
            raise UsageError(f"-n must be from 2 to {MAX_N}. Single words are in `unigrams`.")
        if self.min_freq < 1:
            raise UsageError("--min-freq must be 1 or more.")
        if self.alpha is not None and not 0 < self.alpha <= 1:
            raise UsageError("--alpha must be above 0 and at most 1.")
        if self.split == "weakest" and self.basis == "positions":
            raise UsageError("--split weakest needs --basis tokens.")


def top(session: Session, options: Ranking) -> pa.Table:
    n, measure = options.n, options.measure
    independent = options.basis == "positions" and n == 3
    if measure == "llr_independent" and not independent:
        raise UsageError("llr_independent needs -n 3 --basis positions.")
    if measure == "spread":
        raise UsageError("spread needs --window, as in --window 5.")
    measures.require(measure, "llr_independent")
    settings = Settings.load(session)
    require_length(settings, n)

    statistic = measures.statistic(measure)
    weakest = options.split == "weakest"
    basis = "weakest" if weakest else options.basis
    tables = statements.text(f"analysis/tables_{basis}", statistic=statistic)
    parts = {
        "tables": statements.text("analysis/tables_independent", tables=tables)
        if independent
        else tables,
        "filter": " and ".join(["true", *_filters(session, options)]),
        # The weakest split is reported even when it is below chance.
        "above_chance": "true" if weakest else f"freq > {measures.call('expected')}",
        "statistic": statistic,
        "columns": measures.columns(measure),
    }
    rows = session.table(
        "analysis/top",
        parts,
        n=n,
        min_freq=options.min_freq,
        all_words=options.all_words,
        kind=options.kind,
        pos=options.pos and _tag_pattern(options.pos),
        critical=critical_llr(session, n, options.alpha, options.correction),
        limit=measures.row_limit(options.limit),
    )
    if settings.normalize:
        ids = list(zip(*rows.select(IDS[:n]).to_pydict().values(), strict=True))
        rows = phrases.reworded(session, rows, "ngram", ids)
    return rows.drop_columns(IDS)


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


def word_ids(session: Session, word: str) -> list[int]:
    """The ids that `--word` stands for."""
    (found,) = phrases.look_up(session, [word])
    if len(found.keys) > 1:
        raise UsageError(f"--word takes one word, and {word!r} is {len(found.keys)}.")
    return phrases.with_elisions(session, found.keys[0])


def _filters(session: Session, options: Ranking) -> list[str]:
    filters = []
    if options.word is not None:
        ids = phrases.id_list(word_ids(session, options.word))
        filters.append("(" + " or ".join(f"{w} in ({ids})" for w in IDS[: options.n]) + ")")
    if options.pos is not None:
        if len(options.pos.split()) != options.n:
            raise UsageError(f"--pos needs one tag for each of the {options.n} words; see -n.")
        if not session.row("analysis/has_tags")["found"]:
            raise UsageError("--pos needs tags, and the index has none. Ingest CoNLL-U files.")
        filters.append(statements.text("analysis/filter_pos"))
    return filters


def _tag_pattern(pos: str) -> str:
    """Tags as a regular expression, in which `*` is any tag and `|` separates alternatives."""
    slots = ("|".join(map(re.escape, slot.split("|"))) for slot in pos.split())
    return "(?i)" + " ".join("(" + slot.replace(r"\*", r"\S*") + ")" for slot in slots)
