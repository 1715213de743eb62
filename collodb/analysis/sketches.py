"""`sketch` and `top --relation`: collocations by grammatical relation."""

import logging

import pyarrow as pa

from collodb.analysis import measures, shortlist
from collodb.analysis.ranking import Ranking
from collodb.errors import UsageError
from collodb.query import attributes, cql, matcher, patterns
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.spelling import fold

FLOORS = (200, 2000, 20_000)
"""At each of these numbers of links, the default `min_freq` rises by one."""

_log = logging.getLogger(__name__)


def sketch(
    session: Session,
    word: str,
    pos: str | None,
    against: str | None,
    relation: str | None,
    min_freq: int | None,
    limit: int,
    all_words: bool,
    where: str | None,
) -> pa.Table:
    """`limit` holds for each relation."""
    _require_links(session, "sketch")
    name = None if relation is None else _relation(session, relation)[1]
    within = matcher.chosen(session, where)
    values = {
        "tag_ids": None if pos is None else attributes.tag_ids(session, pos),
        "within": within,
        "all_words": all_words,
    }
    if against is not None:
        session.run("analysis/load_sketch", lemma=_lemma(session, against), min_freq=1, **values)
        session.execute("create or replace temp table other_sketch as from temp.own_sketch")
    lemma = _lemma(session, word)
    if min_freq is None:
        min_freq = _floor(session, lemma, within)
    floor = min_freq if against is None else 1
    session.run("analysis/load_sketch", lemma=lemma, min_freq=floor, **values)
    statement = "analysis/sketch" if against is None else "analysis/sketch_difference"
    rows = session.table(statement, relation=name, min_freq=min_freq, limit=limit or None)
    if not rows and lemma:
        remedies = {"--pos": pos, "--relation": relation, "--where": where}
        given = [option for option, value in remedies.items() if value is not None]
        given += ["--min-freq"] * (min_freq > 1)
        _log.warning(
            "%r has no collocates%s.", word, f" with that {' and '.join(given)}" * bool(given)
        )
    spelt = session.execute("select word from _collodb.words where id = $id", id=lemma)["word"]
    return rows.replace_schema_metadata({"lemma": spelt[0].as_py() if lemma else word})


def top(session: Session, relation: str, options: Ranking) -> pa.Table:
    """The best pairs in one relation. `word` keeps those that have it at either end."""
    _require_links(session, "--relation")
    measure, word = options.measure, options.word
    measures.require(measure)
    kind, name = _relation(session, relation)
    session.run("analysis/load_relation", kind=kind, relation=name)
    rows = shortlist.best(
        session,
        "from temp.linked_pairs where freq >= $min_freq and ($all_words or not is_minor) "
        "and ($lemma is null or $lemma in (word_id, collocate_id)) "
        f"and ($is_count or freq > {measures.call('expected')})",
        ["ngram", "word", "collocate", "word_id", "collocate_id", "freq", "collocate_freq"],
        measure,
        options.limit,
        dice_margins="left_freq, collocate_freq",
        min_freq=options.min_freq,
        all_words=options.all_words,
        lemma=None if word is None else _lemma(session, word),
        is_count=measure in measures.COUNTS,
    )
    if not rows:
        _log.warning("No pair fits in the relation %r. Try a lower --min-freq.", name)
    ids = ["word_id", "collocate_id"]
    best = rows.select(ids).append_column("pair", pa.array(range(len(rows)), pa.int64()))
    wordings = session.table("analysis/relation_wordings", best=best)["wording"]
    return rows.drop_columns([*ids, "collocate_freq"]).add_column(1, "wording", wordings)


def find(session: Session, phrase: str, relation: str, collocate: str | None, within: str) -> int:
    """Fill `temp.hits` with the links of a lemma, or of the first token of CQL, and count them."""
    _require_links(session, "--relation")
    kind, name = _relation(session, relation)
    is_query = cql.is_cql(phrase)
    if is_query:
        matcher.find(session, patterns.read(session, [phrase]), within)
        session.execute("create or replace temp table nodes as from temp.hits")
    session.run(
        "analysis/linked_hits",
        lemma=None if is_query else _lemma(session, phrase),
        collocate=None if collocate is None else _lemma(session, collocate),
        kind=kind,
        relation=name,
        within=within,
    )
    if is_query:
        session.run("analysis/linked_nodes")
    if not (total := matcher.count(session)):
        partner = "" if collocate is None else f" with {collocate!r}"
        _log.warning("%r is never in the relation %r%s.", phrase, name, partner)
    return total


def _floor(session: Session, lemma: int, within: str) -> int:
    """A frequent word has enough evidence to do without accidents, which logDice rates highly."""
    query = "select sum(freq)::bigint from _collodb.links($within) where word = $lemma"
    links = session.execute(query, within=within, lemma=lemma)[0][0].as_py() or 0
    return 1 + sum(links >= step for step in FLOORS)


def _require_links(session: Session, use: str) -> None:
    if not session.execute("from _collodb.links_runs limit 1"):
        raise UsageError(f"{use} needs parsed text, and the index has none. {attributes.REMEDY}")


def _lemma(session: Session, word: str) -> int:
    """Its id, or 0 if the index lacks it."""
    if not word.strip():
        raise UsageError("Give a word.")
    # Capitals stay on an acronym, which `_collodb.lemma` tries first.
    typed = fold(word.strip(), Settings.load(session).keep_case or word.isupper())
    found = session.execute("select max(id) from _collodb.lemma($typed)", typed=typed)[0][0].as_py()
    if found is None:
        remedy = matcher.suggestion(session, typed) if " " not in typed else " Give one word."
        _log.warning("The parsed text has no word %r.%s", word, remedy)
    return found or 0


def _relation(session: Session, typed: str) -> tuple[int, str]:
    """The kind of link that a name stands for, and the name as `sketch` gives it."""
    name = " ".join(
        typed.lower().replace("…", "...").replace("...", " ... ").replace("_", " ").split()
    )
    known = {row["name"]: row["kind"] for row in session.rows("analysis/relations")}
    shape = "on ..." if name.endswith(" ...") else "... on" if name.startswith("... ") else name
    if shape not in known:
        raise UsageError(
            f"No relation is called {typed!r}. Choose from: {', '.join(known)}. "
            "Any preposition can stand for on."
        )
    return known[shape], name
