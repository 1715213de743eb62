"""The documents that are searched: their languages, and how often they hold the query's words."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from collodb.query.matcher import EVERYWHERE
from collodb.search import vocabulary
from collodb.search.stems import Stems
from collodb.search.vocabulary import Match, Term
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text import languages

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

K1, B = 1.5, 0.75
BURST = 0.25
"""The power of a word's mean count, in the documents that hold it, by which its IDF is raised."""
MINORITY = 0.01
"""A language with a smaller share of both documents and words is searched as the main one is."""


class Postings(NamedTuple):
    """The documents of a term's language that hold it, as places in the arrays of `Corpus`."""

    rows: Ints
    saturated: Floats
    weight: float
    rate: float
    """Occurrences in a million words."""


class Corpus:
    """`within` names a relation with the `doc`, `tokens` and `language` of the documents."""

    def __init__(self, session: Session, settings: Settings, within: str = EVERYWHERE) -> None:
        self.session, self.settings, self.within = session, settings, within
        found = session.rows("search/languages", within=within)
        self.size = sum(row["documents"] for row in found)
        self._tokens = max(sum(row["tokens"] for row in found), 1)
        self._mean = self._tokens / max(self.size, 1)
        pinned = languages.pinned(settings.language)
        known = [row for row in found if row["language"] in (pinned or languages.languages())]
        known.sort(key=lambda row: (-row["tokens"], row["language"] != "en", row["language"]))
        main = known[0]["language"] if known else (*pinned, "en")[0]
        others = [
            row["language"]
            for row in known[1:]
            if max(row["documents"] / self.size, row["tokens"] / self._tokens) >= MINORITY
        ]
        self.languages: list[str] = [main, *others]
        own = session.execute("from _collodb.own_stop_words").to_pylist()[0]
        self.stems = {
            code: Stems(
                code,
                frozenset(own["words"] or ()).union(
                    () if own["is_whole"] else languages.function_words(code)
                ),
            )
            for code in self.languages
        }
        self.matches: dict[Term, list[Match]] = {}
        self.postings: dict[Term, Postings] = {}

    @cached_property
    def _documents(self) -> tuple[Ints, Floats, Ints]:
        """Each one's `doc` in order, its damping, and the place of its language.

        Three numbers for each document cost less to fetch than a join does to build.
        """
        found = self.session.table("search/documents", within=self.within, languages=self.languages)
        docs, tokens, languages = (column.to_numpy() for column in found.columns)
        order = np.argsort(docs, kind="stable")
        return docs[order], K1 * (1 - B + B / self._mean * tokens[order]), languages[order]

    @property
    def docs(self) -> Ints:
        return self._documents[0]

    def language_of(self, rows: Ints) -> Ints:
        """Places in `languages`."""
        return self._documents[2][rows]

    def saturated(self, rows: Ints, freqs: Floats | Ints) -> Floats:
        return freqs * (K1 + 1) / (freqs + self._documents[1][rows])

    def load(self, terms: Iterable[Term]) -> None:
        """Read the postings of the terms that are not read yet."""
        new = set(terms) - self.postings.keys()
        unmatched, has_forms = new - self.matches.keys(), self.settings.normalize is not None
        self.matches |= vocabulary.matches(self.session, self.stems, unmatched, has_forms)
        found = self.session.table("search/postings", wanted=self.word_ids(new))
        # The rows of removed documents wait for a merge, and drop out here.
        docs = found["doc"].to_numpy()
        rows = self.docs.searchsorted(docs)
        is_searched = np.append(self.docs, -1)[rows] == docs
        by_id = ById(found.append_column("row", [rows]).filter(is_searched))
        for term in new:
            self.postings[term] = self._scored(term, by_id)

    def word_ids(self, terms: Iterable[Term]) -> pa.Table:
        """The `id`s of the words that some loaded terms match."""
        ids = {match.word for term in terms for match in self.matches[term]}
        return pa.table({"id": pa.array(ids, pa.int32())})

    def _scored(self, term: Term, by_id: "ById") -> Postings:
        shares: dict[int, float] = {}
        for match in self.matches[term]:
            shares[match.word] = max(shares.get(match.word, 0), match.share)
        chosen, sizes = by_id.rows(shares)
        counted = by_id.columns["freq"][chosen]
        weighed = counted * np.repeat(list(shares.values()), sizes)
        freqs = np.bincount(by_id.columns["row"][chosen], weighed)
        rows = np.flatnonzero(freqs > 0)
        # Lucene's IDF, raised for a word that recurs where it occurs, as a topic does.
        idf = math.log1p((self.size - len(rows) + 0.5) / (len(rows) + 0.5))
        weight = idf * ((int(counted.sum()) + 1) / (len(rows) + 1)) ** BURST
        rows = rows[self.language_of(rows) == self.languages.index(term.language)]
        rate = 1e6 * counted.sum() / self._tokens
        return Postings(rows, self.saturated(rows, freqs[rows]), weight, float(rate))

    def doc_ids(self, rows: Ints) -> pa.ChunkedArray:
        """Those of some distinct rows, which are in order."""
        return self.session.table("search/doc_ids", wanted=pa.table({"doc": self.docs[rows]}))[0]


class ById:
    """The rows of a table, found by its `id` column."""

    def __init__(self, table: pa.Table) -> None:
        self.columns = {name: table[name].to_numpy() for name in table.column_names}
        self._order = np.argsort(self.columns["id"], kind="stable")
        self._ids = self.columns["id"][self._order]

    def rows(self, ids: Iterable[int]) -> tuple[Ints, Ints]:
        """The rows of each id in turn, and how many each has."""
        wanted = np.fromiter(ids, self._ids.dtype)
        starts = self._ids.searchsorted(wanted)
        sizes = self._ids.searchsorted(wanted, "right") - starts
        places = np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        return self._order[places], sizes
