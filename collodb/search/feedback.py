"""`--expand`: a relevance model (RM3) that adds words and phrases from a query's best hits."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from collodb.query.phrases import id_list
from collodb.search.bm25 import Corpus, Hits
from collodb.search.queries import Pair, Query
from collodb.search.stems import STOP

HITS, WORDS, PHRASES = 10, 30, 10
SHARE = 1.0
"""What the added terms weigh together, beside the query's own 1."""
SHARPNESS = 8
"""A hit counts by its score, as a share of the best, to this power."""

Term = TypeVar("Term", str, Pair)


@dataclass
class _Document:
    words: Counter[str] = field(default_factory=Counter)
    pairs: Counter[Pair] = field(default_factory=Counter)
    doc_freq: Counter[str] = field(default_factory=Counter)
    """For each stem, that of the commonest of its forms here."""


def expanded(corpus: Corpus, queries: Sequence[Query], found: Sequence[Hits]) -> list[Query]:
    docs = {doc for hits in found for doc in corpus.docs[hits.rows[:HITS]].tolist()}
    documents = _read(corpus, docs)
    return [_expand(corpus, *pair, documents) for pair in zip(queries, found, strict=True)]


def _read(corpus: Corpus, docs: set[int]) -> dict[int, _Document]:
    rows = corpus.session.table("search/search_feedback", {"docs": id_list(docs)}).to_pydict()
    documents: dict[int, _Document] = defaultdict(_Document)
    for doc, word, following, freq, doc_freq in zip(*rows.values(), strict=True):
        document, stems = documents[doc], corpus.stems[word]
        seconds = [*stems[1:], *corpus.stems[following][:1], STOP]
        for stem, second in zip(stems, seconds, strict=False):
            if len(stem) > 1 and stem[0].isalpha() and not stem.endswith(STOP):
                document.words[stem] += freq
                document.doc_freq[stem] = max(document.doc_freq[stem], doc_freq)
                if second != stem and not second.endswith(STOP):
                    document.pairs[Pair(stem, second, 1)] += freq
    return documents


def _expand(corpus: Corpus, query: Query, hits: Hits, documents: dict[int, _Document]) -> Query:
    words: dict[str, float] = defaultdict(float)
    pairs: dict[Pair, float] = defaultdict(float)
    for row, score in zip(hits.rows[:HITS], hits.scores, strict=False):
        if score <= 0:
            break
        document = documents[corpus.docs[row]]
        trust = (score / hits.scores[0]) ** SHARPNESS / corpus.lengths[row]
        for stem, freq in document.words.items():
            words[stem] += trust * freq * math.log((len(corpus.docs) + 1) / document.doc_freq[stem])
        for pair, freq in document.pairs.items():
            pairs[pair] += trust * freq
    weight = SHARE * sum(query.words.values())
    all_words = _mixed(query.words, words, WORDS, weight)
    usable = {p: w for p, w in pairs.items() if p.first in all_words and p.second in all_words}
    return replace(query, words=all_words, pairs=_mixed(query.pairs, usable, PHRASES, weight))


def _mixed(
    own: dict[Term, float], offered: dict[Term, float], count: int, weight: float
) -> dict[Term, float]:
    """A query's terms and the best of those offered, which together get `weight`."""
    best = sorted(offered, key=lambda term: (-offered[term], term))[:count]
    total = sum(offered[term] for term in best)
    return own | {term: own.get(term, 0) + weight * offered[term] / total for term in best}
