"""The documents that are searched: their languages, and how often they hold the query's words."""

from collections import Counter
from collections.abc import Iterable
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
"""A language with a smaller share of the documents is searched as the main one is."""


class Postings(NamedTuple):
    """The documents of a term's language that hold it."""

    docs: Ints
    tokens: Ints
    saturated: Floats
    weight: float


class Corpus:
    """`within` names a relation with the `doc`, `tokens` and `language` of the documents."""

    def __init__(self, session: Session, settings: Settings, within: str = EVERYWHERE) -> None:
        self.session, self.settings, self.within = session, settings, within
        found = session.rows("search/languages", within=within)
        self.size = sum(row["documents"] for row in found)
        self._mean = max(sum(row["tokens"] for row in found), 1) / max(self.size, 1)
        pinned = languages.pinned(settings.language)
        known = [row for row in found if row["language"] in (pinned or languages.languages())]
        known.sort(key=lambda row: (-row["tokens"], row["language"] != "en", row["language"]))
        main = known[0]["language"] if known else (*pinned, "en")[0]
        others = [row["language"] for row in known[1:] if row["documents"] >= MINORITY * self.size]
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

    def load(self, terms: Iterable[Term]) -> None:
        """Read the postings of the terms that are not read yet."""
        new = set(terms) - self.postings.keys()
        has_forms = self.settings.normalize is not None
        self.matches |= vocabulary.matches(self.session, self.stems, new, has_forms)
        ids = listed(match.word for term in new for match in self.matches[term])
        # Only constants, and not a join, let DuckDB skip the other words' rows.
        rows = self.session.execute(
            "select word as id, doc, freq, tokens, nth from _collodb.postings_runs join (select doc,"
            " tokens, coalesce(list_position($others, language), 0) as nth"
            f" from query_table($within)) using (doc) where word in ({ids})",
            others=[*self.languages[1:], ""],
            within=self.within,
        )
        by_id = ById(rows)
        for term in new:
            self.postings[term] = self._postings(term, by_id)

    def forget(self) -> None:
        self.matches.clear()
        self.postings.clear()

    def _postings(self, term: Term, by_id: "ById") -> Postings:
        shares: Counter[int] = Counter()
        for match in self.matches[term]:
            shares[match.word] = max(shares[match.word], match.share)
        rows, sizes = by_id.rows(shares)
        columns = by_id.columns
        docs, which = distinct(columns["doc"][rows])
        counted = columns["freq"][rows]
        freqs = np.bincount(which, counted * np.repeat(list(shares.values()), sizes))
        # Lucene's IDF, raised for a word that recurs where it occurs, as a topic does.
        idf = np.log1p((self.size - len(docs) + 0.5) / (len(docs) + 0.5))
        weight = idf * ((counted.sum() + 1) / (len(docs) + 1)) ** BURST
        samples = np.empty(len(docs), np.int64)
        samples[which] = rows
        own = columns["nth"][samples] == self.languages.index(term.language)
        tokens = columns["tokens"][samples[own]]
        return Postings(docs[own], tokens, self.saturated(freqs[own], tokens), float(weight))

    def saturated(self, freqs: Floats | Ints, tokens: Ints) -> Floats:
        return freqs * (K1 + 1) / (freqs + K1 * (1 - B + B * tokens / self._mean))

    def documents(self, docs: Ints) -> pa.Table:
        """The `doc_id`, `tokens` and searched `language` of some distinct documents, by `doc`."""
        return self.session.table(
            "search/documents", wanted=pa.table({"doc": docs}), languages=self.languages
        )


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


def distinct(values: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, but unsorted, and several times as fast."""
    coded = pa.array(values, pa.int64()).dictionary_encode()
    return coded.dictionary.to_numpy(), coded.indices.to_numpy()


def listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(set(numbers)))) or "null"
