"""Quoted phrases, which a document must hold word for word."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from collodb.query import matcher, patterns
from collodb.search import vocabulary
from collodb.search.corpus import ById, Corpus, Ints
from collodb.search.queries import Query

_WORD = re.compile(r"[^ |]+")
_log = logging.getLogger(__name__)


def holding(corpus: Corpus, queries: Sequence[Query]) -> dict[str, Ints]:
    """The sentences that hold each phrase, each as its `doc` and number in one integer."""
    phrases = sorted({phrase for query in queries for phrase in query.quoted})
    if not phrases:
        return {}
    session = corpus.session
    sought = patterns.read(session, phrases, literal=True)
    words = {word for p in sought for reading in p.readings for word in _WORD.findall(reading)}
    others = vocabulary.respellings(session, words)

    def choices(word: re.Match[str]) -> str:
        is_acronym = word[0].removesuffix("'s").isupper() and not corpus.settings.keep_case
        return "|".join(sorted({word[0], *([] if is_acronym else others[word[0]])}))

    loose = [p._replace(readings=[_WORD.sub(choices, r) for r in p.readings]) for p in sought]
    matcher.find(session, loose, corpus.within)
    found = ById(
        session.execute("select distinct pattern as id, doc << 32 | sentence as key from temp.hits")
    )
    keys = found.columns["key"]
    return {phrase: np.sort(keys[found.rows([nth])[0]]) for nth, phrase in enumerate(phrases)}


def bound(query: Query, sentences: dict[str, Ints], name: str | None) -> Query:
    """The query, held to the documents that have its phrases. It is said if there are none."""
    if not query.quoted:
        return query
    among = reduce(np.intersect1d, (np.unique(sentences[p] >> 32) for p in query.quoted))
    if not len(among):
        missing = [phrase for phrase in query.quoted if not len(sentences[phrase])]
        _log.warning(
            "%sNo document has %s, word for word. Without the quotation marks, any of the words "
            "will do.",
            f"Query {name}: " if name else "",
            (" or " if missing else " together with ").join(
                f'"{phrase}"' for phrase in missing or query.quoted
            ),
        )
    return replace(query, among=among)
