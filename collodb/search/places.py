"""Reading the sentences of the few documents that words alone put first."""

from collections.abc import Collection

import numpy as np

from collodb.search.corpus import ById, Corpus, Ints, listed
from collodb.search.vocabulary import Term
from collodb.storage.session import Session

FEW = 200
"""Up to this many documents are each fetched by a scan of their own."""


def sentences(docs: Ints, columns: str) -> str:
    """A query for columns of these documents' sentences.

    DuckDB skips to the rows of `doc = 7`. For a list or a join it unpacks each row group that
    holds one, which is only quicker when they are many.
    """
    select = f"select doc, sentence, {columns} from _collodb.sentences where doc"
    if 0 < len(docs) <= FEW:
        return " union all ".join(f"{select} = {doc}" for doc in docs.tolist())
    return f"{select} in (select unnest([{listed(docs.tolist())}]::bigint[]))"


def texts(session: Session, keys: Ints) -> dict[int, str]:
    """The text of some sentences, each given as its `doc` and number in one integer."""
    source = sentences(np.unique(keys >> 32), "text")
    rows = session.execute(
        f"select doc << 32 | sentence as key, text from ({source})"
        f" where key in (select unnest([{listed(keys.tolist())}]))"
    )
    return dict(zip(rows["key"].to_pylist(), rows["text"].to_pylist(), strict=True))


class Places:
    """Where some terms occur in some documents."""

    def __init__(self, corpus: Corpus, terms: Collection[Term], docs: Ints) -> None:
        ids = {term: {match.word for match in corpus.matches[term]} for term in terms}
        found = corpus.session.execute(
            "from (select doc << 32 | sentence as key, unnest(words) as id,"
            f" generate_subscripts(words, 1) as place from ({sentences(docs, 'words')}))"
            f" where id in (select unnest([{listed(set().union(*ids.values()))}]))"
        )
        by_id = ById(found)
        self.sentences, which = np.unique(by_id.columns["key"], return_inverse=True)
        """Each sentence's `doc` and number, as one integer."""
        at = which << 32 | by_id.columns["place"]
        self.at = {term: np.sort(at[by_id.rows(ids[term])[0]]) for term in terms}
        """Each occurrence's index in `sentences` and its place there, as one integer."""

    def count(self, at: Ints, docs: Ints, first_only: bool = False) -> Ints:
        """How many of some occurrences each document has, or its first sentence."""
        keys, starts = self.sentences[at >> 32], docs << 32
        return keys.searchsorted(starts + (1 if first_only else 1 << 32)) - keys.searchsorted(
            starts
        )
