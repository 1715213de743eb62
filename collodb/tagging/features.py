"""Texts as the rows of a matrix whose columns are listed words and phrases."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from collodb.tagging import matching
from collodb.text.tokenizer import Tokenizer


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
