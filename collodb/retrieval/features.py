"""A corpus's words and phrases as the columns of a matrix, and texts as its rows."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from collodb.retrieval import matching, terms
from collodb.store.session import Session
from collodb.text.tokenizer import Tokenizer


def names(session: Session, min_freq: int, threshold: float, words: bool) -> list[str]:
    """The phrases that `tag` would join and, with `words`, the content words; in order of text."""
    found = terms.phrase_list(session, min_freq, threshold)
    if words:
        found += session.table("retrieval/content_words", min_freq=min_freq)["term"].to_pylist()
    return sorted(set(found))


def counts(texts: Sequence[str], columns: Sequence[str], tokenizer: Tokenizer) -> sparse.csr_matrix:
    """Every occurrence counts, so "new york" is also one of "new" and of "york"."""
    matcher = matching.Matcher(columns, tokenizer)
    blocks = [sparse.csr_matrix((0, len(columns)), dtype=np.int64)]
    for start in range(0, len(texts), matching.BATCH):
        batch = texts[start : start + matching.BATCH]
        text = matching.encoded(batch, tokenizer)
        block = sparse.csr_matrix((len(batch), len(columns)), dtype=np.int64)
        for _, starts, found in matcher.find(text):
            rows = text.documents[text.offsets.searchsorted(starts, "right") - 1]
            block += sparse.csr_matrix((np.ones(len(rows), np.int64), (rows, found)), block.shape)
        blocks.append(block)
    return sparse.vstack(blocks, format="csr")
