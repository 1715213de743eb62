"""Texts as the rows of a matrix whose columns are listed words and phrases."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from collodb.tagging import matching
from collodb.text.encoding import Encoded
from collodb.text.tokenizer import Tokenizer

NOT = "¬"
"""Begins the name of the column for a word after a negation."""
REACH = 3
"""How many words a negation covers, unless punctuation comes first."""


def counts(
    texts: Sequence[str], columns: Sequence[str], tokenizer: Tokenizer, negations: Collection[str]
) -> sparse.csr_matrix:
    """Every occurrence counts, so "new york" is also one of "new" and of "york".

    A negated word counts in its own column, if it has one, and never as the plain word.
    """
    plain = {name: column for column, name in enumerate(columns) if not name.startswith(NOT)}
    opposite = {name[1:]: column for column, name in enumerate(columns) if name.startswith(NOT)}
    targets = np.array([[*plain.values()], [opposite.get(name, -1) for name in plain]], np.int64)
    matcher = matching.Matcher(list(plain), tokenizer)
    blocks = [sparse.csr_matrix((0, len(columns)), dtype=np.int64)]
    for size, text in _batches(texts, tokenizer):
        block = sparse.csr_matrix((size, len(columns)), dtype=np.int64)
        is_negated = _negated(text, negations)
        for length, starts, found in matcher.find(text):
            places = targets[is_negated[starts] * (length == 1) * 1, found]
            rows = text.documents[text.offsets.searchsorted(starts[places >= 0], "right") - 1]
            cells = np.ones(len(rows), np.int64), (rows, places[places >= 0])
            block += sparse.csr_matrix(cells, block.shape)
        blocks.append(block)
    return sparse.vstack(blocks, format="csr")


def negated_columns(
    texts: Sequence[str], words: Sequence[str], tokenizer: Tokenizer, negations: Collection[str]
) -> set[str]:
    """The columns for those of the words that the texts negate."""
    matcher, names = matching.Matcher(words, tokenizer), set()
    for _, text in _batches(texts, tokenizer):
        is_negated = _negated(text, negations)
        for _, starts, found in matcher.find(text):
            names |= {NOT + words[place] for place in np.unique(found[is_negated[starts]])}
    return names


def _batches(texts: Sequence[str], tokenizer: Tokenizer) -> Iterator[tuple[int, Encoded]]:
    for start in range(0, len(texts), matching.BATCH):
        batch = texts[start : start + matching.BATCH]
        yield len(batch), matching.encoded(batch, tokenizer)


def _negated(text: Encoded, negations: Collection[str]) -> NDArray[np.bool_]:
    listed = pc.is_in(pc.utf8_lower(text.vocabulary), pa.array(negations, pa.string()))
    reaching = listed.to_numpy(zero_copy_only=False)[text.words]
    is_negated = np.zeros(len(reaching), bool)
    for _ in range(REACH):
        reaching = np.append(False, reaching[:-1]) & (text.words > 0)
        is_negated |= reaching
    return is_negated
