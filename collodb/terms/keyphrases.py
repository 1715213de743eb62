"""`keyphrases`: the best index terms of stored documents, or of new text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from collodb.errors import QueryError
from collodb.query import phrases
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms import terms

LIMIT = 10
FEW = 0.05
"""Below this share of the corpus, it pays to look up only the chosen documents' n-grams."""


def of_documents(
    session: Session, ids: Sequence[str] | None, min_freq: int, limit: int | None
) -> pa.Table:
    """The terms of the documents named, or of all."""
    if ids is None:
        return _best(session, _stored("true"), False, min_freq, limit)
    wanted = pa.table({"doc_id": pa.array(ids, pa.string())})
    found = session.table("terms/find_documents", wanted=wanted).to_pydict()
    if missing := sorted(set(ids) - set(found["doc_id"])):
        raise QueryError(
            f"There is no document {missing[0]!r}. The `documents` view lists the ids; "
            "for new text, use --text."
        )
    few = sum(found["tokens"]) < FEW * session.row("terms/corpus")["tokens"]
    chosen = phrases.id_list(found["doc"]) if few else "select doc from found"
    docs = pa.table({"doc": pa.array(found["doc"], pa.int64())})
    return _best(session, _stored(f"doc in ({chosen})"), few, min_freq, limit, found=docs)


def of_texts(session: Session, texts: Sequence[str], min_freq: int, limit: int | None) -> pa.Table:
    """The terms of texts that are not in the corpus. Each one's `doc_id` is its number, from 1."""
    from collodb.terms import matching

    encoded = matching.encoded(texts, Settings.load(session).tokenizer())
    keys = encoded.vocabulary
    found = session.table(
        "terms/word_ids", keys=pa.table({"key": keys, "place": np.arange(len(keys))})
    )
    ids = found["id"].to_numpy()
    used, first = np.unique(encoded.words, return_index=True)
    spelt = used if encoded.forms is None else encoded.forms[first]
    unseen = pa.table({"id": ids[used], "word": keys.take(spelt), "key": keys.take(used)}).filter(
        found["is_unseen"].take(used)
    )
    numbers = encoded.documents
    sizes = np.add.reduceat(encoded.words > 0, encoded.offsets[:-1], dtype=np.int64)
    sentences = pa.table(
        {
            "doc_id": numbers + 1,
            "tokens": np.bincount(numbers, sizes).astype(np.int64)[numbers],
            "sentence": np.arange(len(numbers)) - numbers.searchsorted(numbers),
            "words": pa.ListArray.from_arrays(encoded.offsets, ids[encoded.words]),
        }
    )
    rows = _best(session, "from given", True, min_freq, limit, given=sentences, unseen=unseen)
    return rows.set_column(0, "doc_id", rows["doc_id"].cast(pa.string()))


def _stored(condition: str) -> str:
    return statements.text("terms/sentences_stored", filter=condition)


def _best(
    session: Session, chosen: str, few: bool, min_freq: int, limit: int | None, **relations: Any
) -> pa.Table:
    terms.require_floor(min_freq)
    reword = Settings.load(session).normalize
    parts = {
        "unseen": statements.text("terms/unseen_words") if "unseen" in relations else "",
        "chosen": chosen,
        "grams": statements.text("terms/grams_chosen" if few else "terms/grams_all"),
        "ids": ", " + ", ".join(terms.IDS) if reword else "",
        # Only a constant lets DuckDB keep a heap for each document in place of sorting.
        "best": statements.text("terms/keyphrases_best", limit=str(int(limit))) if limit else "",
    }
    rows = session.table("terms/keyphrases", parts, min_freq=min_freq, **relations)
    return terms.worded(session, rows) if reword else rows
