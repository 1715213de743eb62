"""Loading concepts with all their forms: every one, or just some, without reading the others."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import pyarrow as pa

from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms.corpus import Corpus
from collodb.text import languages

_KEY = pa.schema(dict.fromkeys(("n", "w1", "w2", "w3", "w4", "w5"), pa.int32()))
_SLIP = 200
"""As in `_collodb.is_slip`."""
Ids = tuple[int, ...]
Roots = dict[str, set[int]]


def load_vocabulary(session: Session, floor: int, spellings: Collection[str] | None = None) -> None:
    """Fill `temp.term_vocabulary`."""
    listed = pa.table({"spelling": pa.array(spellings or [], pa.string())})
    session.run(
        "terms/load_vocabulary", floor=floor, everything=spellings is None, spellings=listed
    )


def load_all(session: Session, floor: int, min_freq: int) -> None:
    """Fill `temp.term_forms` and `temp.term_concepts`, from forms seen `floor` times or more."""
    load_vocabulary(session, floor)
    session.execute(f"create or replace temp view all_grams as from _collodb.every_gram({floor:d})")
    _load(session, "all_grams", None, min_freq)


def load_some(
    session: Session,
    corpus: Corpus,
    concepts: Collection[str],
    floor: int,
    min_freq: int,
    usual: int = 0,
) -> None:
    """The same for some concepts, of which each has a form seen `usual` times or more.

    A concept is the roots of its words, run together.
    """
    pieces = {c[i:j] for c in concepts for j in range(1, len(c) + 1) for i in range(j)}
    rules = {r for code in corpus.languages.values() for r in languages.language(code).plurals}
    plurals = {
        piece.removesuffix(single) + plural
        for plural, single in rules
        for piece in pieces
        if piece.endswith(single)
    }
    load_vocabulary(session, floor, pieces | plurals)

    first: Roots = defaultdict(set)
    later: Roots = defaultdict(set)
    words = session.execute("select id, bare_root, root, may_end from term_vocabulary")
    for number, bare_root, root, may_end in zip(*words.to_pydict().values(), strict=True):
        later[root].add(number)
        if may_end:
            first[bare_root].add(number)
    max_n = Settings.load(session).max_n
    forms = [ids for concept in concepts for ids in _forms(concept, first, later, max_n)]
    keys = {ids for form in forms for ids in (form, form[:-1]) if len(ids) > 1}
    rows = [dict(zip(_KEY.names, (len(ids), *ids, 0, 0, 0), strict=False)) for ids in keys]
    wanted = pa.Table.from_pylist(rows, _KEY)
    session.run("terms/load_grams", wanted=wanted, floor=floor, slips=usual // _SLIP)
    _load(session, "term_grams", concepts, min_freq)


def _forms(concept: str, first: Roots, later: Roots, most: int) -> Iterator[Ids]:
    """Each run of up to `most` words whose roots spell a concept."""
    for number in first.get(concept, ()):
        yield (number,)
    for cut in range(1, len(concept) if most > 1 else 0):
        if heads := first.get(concept[:cut]):
            for rest in _forms(concept[cut:], later, later, most - 1):
                yield from ((head, *rest) for head in heads)


def _load(session: Session, grams: str, concepts: Collection[str] | None, min_freq: int) -> None:
    sought = pa.table({"concept": pa.array(concepts or [], pa.string())})
    values = {"grams": grams, "min_freq": min_freq, "everything": concepts is None}
    session.run("terms/load_concepts", sought=sought, **values)
