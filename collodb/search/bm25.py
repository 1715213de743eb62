"""Okapi BM25 over the stored sentences, which are scanned once for a whole batch of queries.

Words are scored in every document. Phrases need places, which cost three times as much to read,
so they are scored in the documents that the words put first. They only add to a score.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.query.phrases import id_list
from collodb.search.queries import Query
from collodb.search.stems import Stems
from collodb.storage.session import Session

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

K1, B = 1.5, 0.75
PHRASE_WEIGHT = 0.2
"""What a pair of the query's words counts for, beside a word's 1."""
OPENING_WEIGHT = 0.2
"""What a word adds by being in the first sentence, which is often a title."""
BURST = 0.25
"""The power of a word's mean count, in the documents that hold it, by which its IDF is raised."""
DEPTH = 50
"""In how many of the best documents phrases and first sentences are scored."""


@dataclass(frozen=True)
class Hits:
    """Documents, as rows of `Corpus`, best first."""

    rows: Ints
    scores: Floats


class Corpus:
    """The documents' ids and lengths, and the occurrences of the stems asked for so far."""

    def __init__(self, session: Session, stems: Stems) -> None:
        documents = session.table("search/search_documents")
        self.session, self.stems = session, stems
        self.docs: Ints = documents["doc"].to_numpy()
        self.doc_ids = documents["doc_id"].combine_chunks()
        self.lengths: Ints = documents["tokens"].to_numpy()
        mean = max(self.lengths.sum(), 1) / max(len(self.docs), 1)
        self._damping = K1 * (1 - B + B * self.lengths / mean)
        self.words: dict[str, dict[int, str]] = {}
        self.weight: dict[str, float] = {}
        self._counts: dict[str, tuple[Ints, Floats]] = {}

    def load(self, stems: Iterable[str]) -> None:
        """Count in each document the stems that are not counted yet."""
        new = set(stems) - set(self._counts)
        found = self.stems.words(new)
        self.words |= {stem: found[stem] for stem in new}
        ids = id_list(number for stem in new for number in found[stem])
        counts = _ById(self.session.table("search/search_counts", {"ids": ids}))
        for stem in new:
            docs, freqs = counts.of(found[stem], "doc", "freq")
            docs, which = np.unique(docs, return_inverse=True)
            totals = np.bincount(which, freqs).astype(np.float64)
            self._counts[stem] = self.docs.searchsorted(docs), totals
            self.weight[stem] = self._weigh(totals)

    def _weigh(self, freqs: Floats) -> float:
        """Lucene's IDF, raised for a word that recurs where it occurs, as a topic does."""
        idf = np.log1p((len(self.docs) - len(freqs) + 0.5) / (len(freqs) + 0.5))
        return float(idf * ((freqs.sum() + 1) / (len(freqs) + 1)) ** BURST)

    def saturated(self, rows: Ints, freqs: Floats | Ints) -> Floats:
        return freqs * (K1 + 1) / (freqs + self._damping[rows])

    def word_scores(self, query: Query) -> Floats:
        scores = np.zeros(len(self.docs))
        for stem, weight in query.words.items():
            rows, freqs = self._counts[stem]
            scores[rows] += weight * self.weight[stem] * self.saturated(rows, freqs)
        return scores

    def best(self, rows: Ints, scores: Floats, limit: int | None) -> Hits:
        if limit and len(rows) > limit:
            close = scores >= np.partition(scores, -limit)[-limit]
            rows, scores = rows[close], scores[close]
        keys = pa.table({"score": scores, "doc_id": self.doc_ids.take(rows)})
        order = pc.sort_indices(keys, [("score", "descending"), ("doc_id", "ascending")])
        chosen = order.to_numpy()[:limit]
        return Hits(rows[chosen], scores[chosen])


class Places:
    """Where some stems occur in some documents."""

    def __init__(self, corpus: Corpus, stems: set[str], rows: Sequence[Ints]) -> None:
        parts = {
            "ids": id_list(number for stem in stems for number in corpus.words[stem]),
            "docs": id_list(corpus.docs[np.unique(np.concatenate(rows))].tolist()),
        }
        found = corpus.session.table("search/search_places", parts)
        self.corpus = corpus
        self.sentences, which = np.unique(
            found["doc"].to_numpy() << 32 | found["sentence"].to_numpy(), return_inverse=True
        )
        """Each sentence's `doc` and number, as one integer."""
        self.rows = corpus.docs.searchsorted(self.sentences >> 32)
        places = _ById(found.append_column("at", [which << 32 | found["place"].to_numpy()]))
        self.at = {stem: np.sort(places.of(corpus.words[stem], "at")[0]) for stem in stems}
        """Each occurrence's index in `sentences` and its place there, as one integer."""

    def opening_scores(self, query: Query, rows: Ints) -> Floats:
        scores, docs = np.zeros(len(rows)), self.corpus.docs[rows] << 32
        for stem, weight in query.words.items():
            holding = self.sentences[self.at[stem] >> 32]
            opens = holding.searchsorted(docs, "right") > holding.searchsorted(docs)
            scores += OPENING_WEIGHT * weight * self.corpus.weight[stem] * opens
        return scores

    def phrase_scores(self, query: Query, rows: Ints) -> Floats:
        """A phrase takes the mean weight of its words."""
        corpus, scores = self.corpus, np.zeros(len(rows))
        for pair, weight in query.pairs.items():
            first, second = self.at[pair.first], self.at[pair.second]
            near = second.searchsorted(first + pair.reach, "right") > second.searchsorted(first)
            held = self.rows[first[near] >> 32]
            freqs = held.searchsorted(rows, "right") - held.searchsorted(rows)
            idf = (corpus.weight[pair.first] + corpus.weight[pair.second]) / 2
            scores += PHRASE_WEIGHT * weight * idf * corpus.saturated(rows, freqs)
        return scores


def rank(
    corpus: Corpus,
    queries: Sequence[Query],
    allowed: Sequence[Ints | None],
    limit: int | None,
    placed: int | None = DEPTH,
) -> tuple[list[Hits], Places]:
    """Each query's hits among its allowed rows, and its stems' places in the first `placed`."""
    stems = {stem for query in queries for stem in query.words}
    corpus.load(stems)
    found = []
    for query, among in zip(queries, allowed, strict=True):
        scores = corpus.word_scores(query)
        rows = np.flatnonzero(scores) if among is None else among
        found.append(corpus.best(rows, scores[rows], limit and max(limit, DEPTH)))
    places = Places(corpus, stems, [hits.rows[: placed and max(placed, DEPTH)] for hits in found])
    for query, hits in zip(queries, found, strict=True):
        rows = hits.rows[:DEPTH]
        hits.scores[:DEPTH] += places.phrase_scores(query, rows) + places.opening_scores(
            query, rows
        )
    return [corpus.best(hits.rows, hits.scores, limit) for hits in found], places


class _ById:
    """The rows of a table, found by its `id` column."""

    def __init__(self, table: pa.Table) -> None:
        order = np.argsort(table["id"].to_numpy(), kind="stable")
        self.columns = {name: table[name].to_numpy()[order] for name in table.column_names}

    def of(self, ids: Iterable[int], *names: str) -> list[Ints]:
        known, wanted = self.columns["id"], np.fromiter(ids, np.int32)
        ranges = map(np.arange, known.searchsorted(wanted), known.searchsorted(wanted, "right"))
        rows = np.concatenate([np.arange(0), *ranges])
        return [self.columns[name][rows] for name in names]
