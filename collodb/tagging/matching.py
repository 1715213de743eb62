"""Finding listed phrases in text, many tokens at a time."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.text import languages
from collodb.text.encoding import Encoded, encode
from collodb.text.texts import Ints, Texts
from collodb.text.tokenizer import Tokenizer

BATCH = 1000
"""Texts that are matched together."""


def encoded(texts: Sequence[str], tokenizer: Tokenizer) -> Encoded:
    return encode(Texts.of(text.encode(errors="replace") for text in texts or [""]), tokenizer)


class Matcher:
    """A trie of phrases, with one sorted array of edges for each depth.

    Text and phrases go through one tokenizer, and the first word loses any elided function word.
    """

    def __init__(self, phrases: Sequence[str], tokenizer: Tokenizer) -> None:
        listed = encoded(phrases, tokenizer)
        self._tokenizer = tokenizer
        # The boundary comes first, and so has code 0.
        keys = self._alike(listed)
        self._keys = pa.concat_arrays([keys, tokenizer.bare(keys)]).unique()
        self._base = len(self._keys)
        # A phrase with punctuation inside can never match, and is left out.
        words = np.flatnonzero(listed.words)
        owners = listed.documents[listed.offsets.searchsorted(words, "right") - 1]
        numbers, first, sizes = np.unique(owners, return_index=True, return_counts=True)
        starts = words[first]
        whole = words[first + sizes - 1] - starts == sizes - 1
        numbers, starts, sizes = numbers[whole], starts[whole], sizes[whole]

        leading, inner = self._coded(listed)
        self._levels: list[tuple[Ints, Ints]] = []
        nodes = np.zeros(len(starts), np.int64)
        for depth in range(sizes.max(initial=0)):
            codes = (inner if depth else leading)[listed.words[starts + depth]]
            edges, nodes = np.unique(nodes * self._base + codes, return_inverse=True)
            ends = sizes == depth + 1
            found = np.full(len(edges), len(phrases))
            np.minimum.at(found, nodes[ends], numbers[ends])
            self._levels.append((edges, np.where(found < len(phrases), found, -1)))
            numbers, starts, sizes, nodes = (a[~ends] for a in (numbers, starts, sizes, nodes))

    def _alike(self, text: Encoded) -> pa.StringArray:
        """Its keys. A phrase is too short to show that MIT is a German acronym, so it is none."""
        keys = text.vocabulary
        if self._tokenizer.keep_case:
            return keys
        foreign = languages.in_any("acronyms") - languages.language("en").acronyms
        is_foreign = pc.is_in(keys, pa.array(foreign, pa.string()))
        return pc.if_else(is_foreign, pc.utf8_lower(keys), keys)

    def _coded(self, text: Encoded) -> tuple[Ints, Ints]:
        """The code of each of the text's keys as a first word, and as a later one; 0 if none."""
        keys = self._alike(text)
        elided = np.flatnonzero(pc.match_substring(keys, "'").to_numpy(zero_copy_only=False))
        bare = self._tokenizer.bare(keys.take(elided))
        codes = pc.index_in(pa.concat_arrays([keys, bare]), self._keys).fill_null(0).to_numpy()
        inner, leading = codes[: len(keys)], codes[: len(keys)].copy()
        leading[elided] = codes[len(keys) :]
        return leading, inner

    def find(self, text: Encoded) -> Iterator[tuple[int, Ints, Ints]]:
        """For each length: the tokens at which a phrase starts, and its place in the list."""
        if not self._levels:
            return
        leading, inner = self._coded(text)
        (edges, phrases), *deeper = self._levels
        roots = _look_up(edges, leading)[1].astype(np.int32).take(text.words)
        starts = np.flatnonzero(roots >= 0)
        nodes: Ints = roots[starts].astype(np.int64)
        for size in range(1, len(self._levels) + 1):
            if size > 1:
                parents, children = np.zeros(len(edges), bool), np.zeros(self._base, bool)
                edges, phrases = deeper[size - 2]
                parents[edges // self._base] = children[edges % self._base] = True
                codes = inner.take(text.words.take(starts + (size - 1)))
                # Two cheap tests spare most of the look-ups.
                possible = np.flatnonzero(parents.take(nodes) & children.take(codes))
                held, places = _look_up(edges, nodes[possible] * self._base + codes[possible])
                starts, nodes = starts[possible[held]], places[held]
            found = phrases[nodes]
            yield size, starts[found >= 0], found[found >= 0]


def _look_up(edges: Ints, wanted: Ints) -> tuple[NDArray[np.bool_], Ints]:
    places = pc.index_in(pa.array(wanted, pa.int64()), pa.array(edges)).fill_null(-1).to_numpy()
    return places >= 0, places.astype(np.int64)
