"""`terms`: the corpus's ranked terms, and those that `tag` joins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.analysis import examples, measures, ranking
from collodb.errors import UsageError
from collodb.query import attributes, texts
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms import concepts, corpus, decisions, passages, spelling, words
from collodb.terms.corpus import Corpus

MIN_FREQ, THRESHOLD = 3, 0.3
"""From what frequency and normalised PMI a term is joined, unless the user says otherwise."""
COLUMNS = ("score", "freq", "doc_freq")
"""The measures that every ranking shows."""
SPELLINGS = 11
"""How many of a term's occurrences are read for its spelling."""
FEW = 2_000
"""Up to this many concepts are quicker to look up than all are to count."""
RARE = 5_000
"""The best terms are first sought among phrases seen once in so many words for each row wanted."""


@dataclass(frozen=True)
class Options:
    measure: str = "score"
    n: int | None = None
    kind: str | None = None
    pos: str | None = None
    min_freq: int | None = None
    limit: int | None = None
    examples: bool = False


def terms(session: Session, options: Options, reference: pa.Table | None = None) -> pa.Table:
    """The best terms. Single words are set against the `words.frequencies` of a reference."""
    _check(session, options, reference)
    known = corpus.load(session)
    min_freq = options.min_freq or known.term_floor
    is_bounded = options.measure == "score" and not options.pos
    rows = None
    if options.n == 1:
        words.load(session, min_freq, reference)
    elif not is_bounded or (rows := _best_frequent(session, known, options, min_freq)) is None:
        concepts.load_all(session, 1, min_freq)
    if rows is None and is_bounded:
        rows = _best_loaded(session, options)
    if rows is None:
        rows = _ranked(session, options, 0)
    return _described(session, rows, options.examples)


def phrase_list(session: Session, min_freq: int, threshold: float) -> list[str]:
    """The phrases that `tag` joins, best first, each followed by its variants."""
    concepts.load_all(session, min(corpus.load(session).term_floor, min_freq), min_freq)
    return _joined(session, min_freq, threshold)


def joinable(session: Session, given: Sequence[str], min_freq: int, threshold: float) -> list[str]:
    """Those of `phrase_list` that some texts may hold, in the same order."""
    known, sought = corpus.load(session), set()
    for batch in passages.new(session, known, given):
        batch.load(session)
        found = "select distinct concept from _collodb.candidates(term_mentions, term_vocabulary)"
        sought.update(session.execute(f"{found} where n > 1")["concept"].to_pylist())
        if len(sought) > FEW:
            return phrase_list(session, min_freq, threshold)
    concepts.load_some(session, known, sought, min(known.term_floor, min_freq), min_freq)
    return _joined(session, min_freq, threshold)


def _joined(session: Session, min_freq: int, threshold: float) -> list[str]:
    if not -1 <= threshold <= 1:
        raise UsageError("--threshold is a normalised PMI, and must be from -1 to 1.")
    rows = session.table("terms/joined", min_freq=min_freq, threshold=threshold)
    listed = [
        *decisions.allowed(session),
        *(f for forms in rows["forms"].to_pylist() for f in forms),
    ]
    return [phrase for phrase in dict.fromkeys(listed) if " " in phrase]


def _check(session: Session, options: Options, reference: pa.Table | None) -> None:
    known = (*COLUMNS, "c_value", *measures.MEASURES) if options.n != 1 else COLUMNS
    if options.measure not in known:
        raise UsageError(f"--measure must be one of {', '.join(known)}, not {options.measure!r}.")
    if reference is not None and options.n != 1:
        raise UsageError("--reference ranks single words: add -n 1. For phrases, see `compare`.")
    ranking.require_length(Settings.load(session), options.n or 2)
    if options.pos:
        attributes.require(session, "tag", "--pos")
        if len(options.pos.split()) != options.n:
            raise UsageError(f"--pos needs one tag for each of the {options.n} words; see -n.")


def _best_frequent(
    session: Session, known: Corpus, options: Options, min_freq: int
) -> pa.Table | None:
    """The first `limit` terms, if the frequent phrases decide them.

    A score is at most twice the `worth` of one of its forms, and a worth at most that form's count.
    So once `limit` terms score `least`, no other can pass them without a form worth half of that.
    """
    if not options.limit:
        return None
    floor, least = known.tokens // (RARE * (options.limit + 5)), None
    while floor > 1:
        concepts.load_vocabulary(session, floor)
        seeds = session.table("terms/seeds", floor=floor)
        worth = seeds["worth"].to_numpy()
        if least is None and len(worth) >= options.limit:
            least = 0.6 * worth[options.limit - 1]
        while least is not None and least >= 2 * floor:
            sought = seeds.filter(2 * worth >= least)
            if len(sought) > FEW:
                return None
            usual = pc.min(sought["freq"]).as_py() or 0
            concepts.load_some(session, known, sought["concept"].to_pylist(), 1, min_freq, usual)
            rows = _ranked(session, options, least)
            last = rows["score"][-1].as_py() if len(rows) == options.limit else least / 4
            if last >= least:
                return rows
            least = last
        floor = floor // 8 if least is None else int(least / 4)
    return None


def _best_loaded(session: Session, options: Options) -> pa.Table | None:
    """The first `limit` of the concepts that are loaded. No score is above its promise."""
    promises = np.sort(session.execute("select promise from term_concepts")["promise"].to_numpy())
    taken = 3 * (options.limit or len(promises))
    while taken < len(promises):
        rows = _ranked(session, options, promises[-taken])
        if len(rows) == options.limit and rows["score"][-1].as_py() >= promises[-taken]:
            return rows
        taken *= 4
    return None


def _ranked(session: Session, options: Options, least: float) -> pa.Table:
    measure = options.measure
    # A C-value needs the longer terms too.
    session.run(
        "terms/load_ranked", least=float(least), n=None if measure == "c_value" else options.n
    )
    source = {
        "c_value": statements.text("terms/c_value"),
        "doc_freq": "from term_ranked "
        "natural join _collodb.spread(term_concepts, term_forms, term_sightings)",
    }.get(measure, "from term_ranked")
    shown = "" if measure in COLUMNS else f"{measures.statistic(measure)} as {measure},"
    rows = session.execute(
        f"select term, n, freq, score, kind, {shown} variants, concept from ({source}) "
        "where ($n is null or n = $n) and ($kind is null or kind = $kind) "
        f"order by {measure} desc nulls last, term limit $limit",
        n=options.n,
        kind=options.kind,
        limit=None if options.pos else options.limit,
    )
    if options.pos:
        ids = session.table("terms/word_ids_of", listed=_numbered(rows))["ids"]
        rows = ranking.tagged(session, rows, ids, options.pos, options.limit)
    return rows


def _described(session: Session, rows: pa.Table, with_examples: bool) -> pa.Table:
    listed, fetch = _numbered(rows), partial(texts.sentences, session)
    rows = rows.add_column(3, "doc_freq", session.table("terms/spread", listed=listed)[0])
    found = session.table("terms/places", listed=listed, most=SPELLINGS)
    is_gloss = pc.field("is_gloss")
    rows = spelling.with_written(session, rows, found.filter(~is_gloss), fetch)
    rows = rows.append_column(
        "acronym", spelling.acronyms(len(rows), found.filter(is_gloss), fetch)
    )
    if with_examples:
        session.run("terms/load_hits", listed=listed)
        best = examples.best(session, 1, 20)
        own = pc.index_in(listed["row"], best["pattern"].combine_chunks())
        rows = rows.append_column("example", best["text"].take(own))
        rows = rows.append_column("doc_id", best["doc_id"].take(own))
    return rows.drop_columns("concept")


def _numbered(rows: pa.Table) -> pa.Table:
    return rows.select(["concept", "term"]).append_column("row", pa.array(np.arange(len(rows))))
