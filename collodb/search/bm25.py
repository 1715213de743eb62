"""Okapi BM25 over the postings.

Words are scored in every document. Phrases need the sentences, so they are scored in the documents
that the words put first. They only add to a score.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from collodb.search.corpus import Corpus, Floats, Ints
from collodb.search.places import Places
from collodb.search.queries import Query

PHRASE_WEIGHT = 0.2
"""What a pair of the query's words counts for, beside a word's 1."""
OPENING_WEIGHT = 0.2
"""What a word adds by being in the first sentence, which is often a title."""
DEPTH = 20
"""In how many of the best documents phrases and first sentences are scored."""

Hits: TypeAlias = pa.Table
"""Each hit's `row` of the `Corpus`, `doc`, `doc_id` and `score`, best first."""


class Ranking(NamedTuple):
    hits: list[Hits]
    places: Places
    total: int
    """How many hits there are in all, beyond any limit."""


def rank(
    corpus: Corpus, queries: Sequence[Query], limit: int | None, placed: int | None = DEPTH
) -> Ranking:
    """Each query's hits, and its terms' places in the first `placed`."""
    terms = {term for query in queries for term in query.words}
    corpus.load(terms)
    depth = limit and max(limit, DEPTH)
    shortlists = [_shortlist(corpus, query, depth) for query in queries]
    rows = np.unique(np.concatenate([rows for rows, _, _ in shortlists]))
    known = pa.table({"row": rows, "doc": corpus.docs[rows], "doc_id": corpus.doc_ids(rows)})
    found = [_ordered(known.take(rows.searchsorted(r)), own)[:depth] for r, own, _ in shortlists]
    read = [hits["doc"].to_numpy()[: placed and max(placed, DEPTH)] for hits in found]
    places = Places(corpus, terms, np.unique(np.concatenate(read)))
    pairs = zip(queries, found, strict=True)
    hits = [_reranked(corpus, places, *pair)[:limit] for pair in pairs]
    return Ranking(hits, places, sum(total for _, _, total in shortlists))


def _shortlist(corpus: Corpus, query: Query, limit: int | None) -> tuple[Ints, Floats, int]:
    """The best documents by words alone, with any that tie for last, and how many were found."""
    scores = np.zeros(corpus.size)
    for term, weight in query.words.items():
        postings = corpus.postings[term]
        scores[postings.rows] += weight * postings.weight * postings.saturated
    # A document may hold a quoted phrase of function words, and none of the others.
    among = query.among
    rows = np.flatnonzero(scores > 0) if among is None else corpus.docs.searchsorted(among)
    if query.source is not None:
        rows = rows[corpus.docs[rows] != query.source]
    found = scores[rows]
    least = np.partition(found, -limit)[-limit] if limit and len(rows) > limit else 0
    return rows[found >= least], found[found >= least], len(rows)


def _reranked(corpus: Corpus, places: Places, query: Query, hits: Hits) -> Hits:
    rows, docs = hits["row"][:DEPTH].to_numpy(), hits["doc"][:DEPTH].to_numpy()
    scores, weights = hits["score"].to_numpy().copy(), corpus.postings
    own = {code: corpus.language_of(rows) == nth for nth, code in enumerate(corpus.languages)}
    for term, weight in query.words.items():
        opens = own[term.language] & (places.count(places.at[term], docs, first_only=True) > 0)
        scores[:DEPTH] += OPENING_WEIGHT * weight * weights[term].weight * opens
    for pair, weight in query.pairs.items():
        first, second = places.at[pair.first], places.at[pair.second]
        near = second.searchsorted(first + pair.reach, "right") > second.searchsorted(first)
        freqs = places.count(first[near], docs) * own[pair.first.language]
        # A phrase takes the mean weight of its words.
        idf = (weights[pair.first].weight + weights[pair.second].weight) / 2
        scores[:DEPTH] += PHRASE_WEIGHT * weight * idf * corpus.saturated(rows, freqs)
    return _ordered(hits.drop_columns("score"), scores)


def _ordered(documents: pa.Table, scores: Floats) -> Hits:
    scored = documents.append_column("score", [scores])
    return scored.sort_by([("score", "descending"), ("doc_id", "ascending")])
