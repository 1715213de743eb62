"""Reading the sentences of the few documents that words alone put first."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from collodb.search.corpus import ById, Corpus, Ints
from collodb.search.vocabulary import Term


class Places:
    """Where some terms occur in some documents."""

    def __init__(self, corpus: Corpus, terms: Collection[Term], docs: Ints) -> None:
        ids = {term: {match.word for match in corpus.matches[term]} for term in terms}
        wanted = pa.table({"doc": docs})
        found = corpus.session.table("search/places", wanted=wanted, sought=corpus.word_ids(terms))
        by_id = ById(found)
        self.sentences, which = np.unique(by_id.columns["key"], return_inverse=True)
        """Each sentence's `doc` and number, as one integer."""
        at = which << 32 | by_id.columns["place"]
        self.at = {term: np.sort(at[by_id.rows(ids[term])[0]]) for term in terms}
        """Each occurrence's index in `sentences` and its place there, as one integer."""

    def count(self, at: Ints, docs: Ints, first_only: bool = False) -> Ints:
        """How many of some occurrences each document has, or its first sentence."""
        keys, starts = self.sentences[at >> 32], docs << 32
        stops = starts + (1 if first_only else 1 << 32)
        return keys.searchsorted(stops) - keys.searchsorted(starts)
