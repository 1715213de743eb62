"""Where patterns occur. Everything that looks in the text asks here, and so `_collodb.hits`.

Hits are left in `temp.hits(pattern, doc, sentence, position, n)`. `pattern` is a place in the list
that was asked for. A hit is `n` words from `position`, counted from 1 and without punctuation.
`_collodb.contexts('temp.hits', left, right)` adds their words, forms and tags.
"""

import logging
import math
from collections.abc import Sequence
from itertools import product
from typing import Any, TypeAlias

import pyarrow as pa

from collodb.errors import UsageError
from collodb.query import attributes, conditions, cql, patterns
from collodb.query.patterns import Pattern
from collodb.storage.session import Session
from collodb.storage.settings import MAX_N, Settings

EVERYWHERE = "_collodb.documents"
"""In place of the name of a relation with the `doc`s to look in."""

MAX_WORK = 200_000_000
"""The most tokens that wildcards or CQL may have to try."""

FREQUENT = 2000
"""From this many tokens to try, it pays to look up the number of hits and seek only the first."""

Ids: TypeAlias = Sequence[Sequence[int]] | pa.Array | pa.ChunkedArray

_log = logging.getLogger(__name__)


def chosen(session: Session, where: str | None) -> str:
    """The name of a relation with the documents that meet a condition."""
    if where is None:
        return EVERYWHERE
    conditions.choose(session, where, "chosen")
    return "temp.chosen"


def find(session: Session, sought: Sequence[Pattern], within: str = EVERYWHERE) -> None:
    """Fill `temp.hits` with the hits of patterns that the user typed."""
    _load_bounded(session, sought, within)
    match(session, within, sought)


def find_first(session: Session, pattern: Pattern, within: str, most: int) -> int:
    """Count the hits. `temp.hits` gets at least the first `most` by `doc_id`, or all if 0."""
    _load_bounded(session, [pattern], within)
    slots = session.rows("query/plain_slots") if most and not _is_branched([pattern]) else []
    if total := _counted(session, slots, within):
        rarest = min(slots, key=lambda slot: slot["weight"])
        size = most * rarest["weight"] // total
        while size < rarest["weight"] / 4:
            anchor = pa.table({"word": pa.array(rarest["ids"], pa.int32())})
            session.run("query/first_documents", within=within, anchor=anchor, size=size)
            match(session, "temp.first_documents")
            if count(session) >= min(most, total):
                return total
            size *= 8
    match(session, within, [pattern])
    return count(session)


def find_ids(session: Session, phrases: Ids, within: str = EVERYWHERE) -> None:
    """Fill `temp.hits` with the occurrences of phrases that are given as word ids."""
    lists = phrases
    if isinstance(phrases, Sequence):
        lists = pa.array(phrases, pa.list_(pa.int32()))
    numbers = pa.array(range(len(lists)), pa.int64())
    session.run("query/load_ids", wanted=pa.table({"pattern": numbers, "ids": lists}))
    match(session, within)


def count(session: Session) -> int:
    """How many rows `temp.hits` has."""
    return int(session.execute("select count(*) from temp.hits").column(0)[0].as_py())


def frequencies(session: Session, sought: Sequence[Pattern], within: str = EVERYWHERE) -> None:
    """Fill `temp.frequencies(pattern, doc, freq)`."""
    _load_bounded(session, sought, within)
    if _is_branched(sought):
        match(session, within, sought)
        tally(session)
    else:
        session.execute(
            "create or replace temp table frequencies as "
            "from _collodb.frequencies('temp.slots', 'temp.tests', $within, $is_plain)",
            within=within,
            is_plain=session.row("query/is_plain")["is_plain"],
        )


def tally(session: Session) -> None:
    """Fill `temp.frequencies` from `temp.hits`."""
    session.execute(
        "create or replace temp table frequencies as "
        "select pattern, doc, count(*) as freq from temp.hits group by all"
    )


def wordings(session: Session, phrases: Ids) -> list[str | None]:
    """How each phrase of word ids is most often written, if it occurs."""
    return [texts[0] if texts else None for texts in _commonest(session, phrases, "forms")]


def taggings(session: Session, phrases: Ids) -> list[list[str]]:
    """The commonest tagging of each phrase of word ids, as in "ADJ NOUN", with any that tie."""
    return _commonest(session, phrases, "tags")


def load(session: Session, sought: Sequence[Pattern]) -> None:
    """Fill `temp.slots` and `temp.tests`. The Kth branch of pattern P is P + K × the patterns."""
    total = len(sought)
    typed = [
        {"pattern": place + nth * total, "phrase": reading, "elides": pattern.elides}
        for place, pattern in enumerate(sought)
        for nth, reading in enumerate(pattern.readings)
    ]
    columns = pa.schema({"pattern": pa.int64(), "phrase": pa.string(), "elides": pa.bool_()})
    phrases = pa.Table.from_pylist(typed, columns)
    session.run("query/load_patterns", typed=phrases, has_any=bool(typed))
    for place, pattern in enumerate(sought):
        if pattern.query:
            attributes.load(session, pattern.query, range(place, total * cql.MAX_BRANCHES, total))


def explain(session: Session, pattern: Pattern, within: str = EVERYWHERE) -> None:
    """Say why a pattern has no hits. It is the first of those that were last sought."""
    unmet = session.rows("query/unmet")
    if not session.execute(f"from {within} where tokens > 0 limit 1"):
        cause = "the index has no text." if within == EVERYWHERE else "--where chose no text."
    elif pattern.query and unmet:
        cause = f"no word passes the test of token {unmet[0]['slot']}."
        if any(atom.attribute == "pos" for atom in pattern.query.atoms):
            cause += f" The tags are: {', '.join(sorted(attributes.tags(session)))}."
    elif pattern.readings and (slots := [row["slot"] for row in unmet if not row["pattern"]]):
        word = pattern.text.split(" ")[slots[0] - 1]
        cause = f"the index has no word {word!r}.{suggestion(session, word)}"
    elif within != EVERYWHERE:
        cause = "not in the documents that --where chose."
    elif pattern.query:
        cause = "no sentence has those tokens in that order, with a word among them."
    elif patterns.PUNCTUATION in pattern.text.split(" "):
        cause = "its words never stand in this order with that punctuation."
    else:
        cause = "its words never stand in this order, with no punctuation between them."
    _log.warning("%r is not found: %s", pattern.typed, cause)


def suggestion(session: Session, word: str) -> str:
    """A sentence that offers words spelt much like one that the index lacks, if there are any."""
    alike = session.table("query/alike", word=word)["word"].to_pylist()
    return f" Did you mean {' or '.join(map(repr, alike))}?" if alike else ""


def _load_bounded(session: Session, sought: Sequence[Pattern], within: str) -> None:
    load(session, sought)
    is_open = any(pattern.query or "*" in pattern.text for pattern in sought)
    if is_open and session.row("query/work", within=within)["work"] > MAX_WORK:
        raise UsageError(
            "The pattern is too general for so much text. "
            "Name a word or lemma in it, narrow its repeats, or choose documents with --where."
        )


def _is_branched(sought: Sequence[Pattern]) -> bool:
    return any(len(p.query.branches if p.query else p.readings) > 1 for p in sought)


def _counted(session: Session, slots: list[dict[str, Any]], within: str) -> int:
    """The hits of a pattern if its words are frequent and the counts can tell, or else 0."""
    n, choices = len(slots), [slot["ids"] for slot in slots]
    if not slots or any(
        s["weight"] < FREQUENT or not s["is_plain"] or s["size"] != n for s in slots
    ):
        return 0
    if n == 1 and within == EVERYWHERE:
        return int(slots[0]["weight"])
    if n == 1:
        rows = session.execute(
            "select sum(freq)::bigint from _collodb.postings_runs where word in (from wanted) "
            "and doc in (select doc from query_table($within))",
            wanted=pa.table({"word": pa.array(choices[0], pa.int32())}),
            within=within,
        )
    elif (
        within == EVERYWHERE
        and n <= Settings.load(session).max_n
        and math.prod(map(len, choices)) <= FREQUENT
    ):
        keys = [(n, *ids, *[0] * (MAX_N - n)) for ids in product(*choices)]
        columns = [pa.array(column, pa.int32()) for column in zip(*keys, strict=True)]
        rows = session.execute(
            "with keys as materialized (from wanted) "
            "select sum(freq)::bigint from _collodb.counts_of(keys, 1)",
            wanted=pa.table(columns, ["n", "w1", "w2", "w3", "w4", "w5"]),
        )
    else:
        return 0
    return int(rows[0][0].as_py() or 0)


def match(session: Session, within: str, sought: Sequence[Pattern] = ()) -> None:
    """Fill `temp.hits` with the hits of what was last loaded, as `sought` if it was typed."""
    session.execute(
        "create or replace temp table hits as "
        "from _collodb.hits('temp.slots', 'temp.tests', $within, $is_plain)",
        within=within,
        is_plain=session.row("query/is_plain")["is_plain"],
    )
    if _is_branched(sought):
        session.run("query/one_hit_each", count=len(sought))


def _commonest(session: Session, phrases: Ids, attribute: str) -> list[list[str]]:
    find_ids(session, phrases)
    found = session.table("query/commonest", attribute=attribute)
    texts = dict(zip(found["pattern"].to_pylist(), found["texts"].to_pylist(), strict=True))
    return [texts.get(place, []) for place in range(len(phrases))]
