"""Okapi BM25 over the postings.

Words are scored in every document. Phrases need the sentences, so they are scored in the documents
that the words put first. They only add to a score.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collodb.search.corpus import Corpus, Floats, Ints, distinct
from collodb.search.places import Places
from collodb.search.queries import Query

PHRASE_WEIGHT = 0.2
"""What a pair of the query's words counts for, beside a word's 1."""
OPENING_WEIGHT = 0.2
"""What a word adds by being in the first sentence, which is often a title."""
DEPTH = 50
"""In how many of the best documents phrases and first sentences are scored."""

Hits = pa.Table
"""`doc`, `doc_id`, `tokens`, `language` and `score`, best first."""


class Ranking(NamedTuple):
    hits: list[Hits]
    places: Places


def rank(
    corpus: Corpus, queries: Sequence[Query], limit: int | None, placed: int | None = DEPTH
) -> Ranking:
    """Each query's hits, and its terms' places in the first `placed`."""
    terms = {term for query in queries for term in query.words}
    corpus.load(terms)
    depth = limit and max(limit, DEPTH)
    shortlists = [_shortlist(corpus, query, depth) for query in queries]
    known = corpus.documents(np.unique(np.concatenate([docs for docs, _ in shortlists])))
    numbers = known["doc"].to_numpy()
    found = [
        _ordered(known.take(numbers.searchsorted(docs)), scores)[:depth]
        for docs, scores in shortlists
    ]
    read = [hits["doc"].to_numpy()[: placed and max(placed, DEPTH)] for hits in found]
    places = Places(corpus, terms, np.unique(np.concatenate(read)))
    pairs = zip(queries, found, strict=True)
    return Ranking([_reranked(corpus, places, *pair)[:limit] for pair in pairs], places)


def _shortlist(corpus: Corpus, query: Query, limit: int | None) -> tuple[Ints, Floats]:
    """The best documents by words alone, with all that tie for the last place."""
    postings = [corpus.postings[term] for term in query.words]
    parts = [
        w * p.weight * p.saturated for w, p in zip(query.words.values(), postings, strict=True)
    ]
    # A document may hold a quoted phrase of function words, and none of the others.
    required = np.arange(0) if query.among is None else query.among
    docs, which = distinct(np.concatenate([required, *(p.docs for p in postings)]))
    scores = np.bincount(which, np.concatenate([np.zeros(len(required)), *parts])).astype(float)
    if query.among is not None:
        docs, scores = docs[: len(required)], scores[: len(required)]
    if query.source is not None:
        docs, scores = docs[docs != query.source], scores[docs != query.source]
    if limit and len(docs) > limit:
        close = scores >= np.partition(scores, -limit)[-limit]
        docs, scores = docs[close], scores[close]
    return docs, scores


def _reranked(corpus: Corpus, places: Places, query: Query, hits: Hits) -> Hits:
    docs, tokens, languages = (
        hits[name][:DEPTH].to_numpy() for name in ("doc", "tokens", "language")
    )
    scores, weights = hits["score"].to_numpy().copy(), corpus.postings
    own = {language: languages == language for language in corpus.languages}
    for term, weight in query.words.items():
        opens = own[term.language] & (places.count(places.at[term], docs, first_only=True) > 0)
        scores[:DEPTH] += OPENING_WEIGHT * weight * weights[term].weight * opens
    for pair, weight in query.pairs.items():
        first, second = places.at[pair.first], places.at[pair.second]
        near = second.searchsorted(first + pair.reach, "right") > second.searchsorted(first)
        freqs = places.count(first[near], docs) * own[pair.first.language]
        # A phrase takes the mean weight of its words.
        idf = (weights[pair.first].weight + weights[pair.second].weight) / 2
        scores[:DEPTH] += PHRASE_WEIGHT * weight * idf * corpus.saturated(freqs, tokens)
    return _ordered(hits.drop_columns("score"), scores)


def _ordered(documents: pa.Table, scores: Floats) -> Hits:
    scored = documents.append_column("score", [scores])
    return scored.sort_by([("score", "descending"), ("doc_id", "ascending")])
