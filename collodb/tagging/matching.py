"""Finding listed phrases in text, many tokens at a time."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, languages
from collodb.text.encoding import Encoded, encode
from collodb.text.texts import Ints, Texts
from collodb.text.tokenizer import Tokenizer

BATCH = 1000
"""Texts that are matched together."""

_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
"""The multiplier of Fibonacci hashing, as a signed number."""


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
        self._levels: list[_Level] = []
        nodes = np.zeros(len(starts), np.int64)
        for depth in range(sizes.max(initial=0)):
            codes = (inner if depth else leading)[listed.words[starts + depth]]
            edges, nodes = np.unique(nodes * self._base + codes, return_inverse=True)
            ends = sizes == depth + 1
            found = np.full(len(edges), len(phrases))
            np.minimum.at(found, nodes[ends], numbers[ends])
            self._levels.append(_Level(edges, np.where(found < len(phrases), found, -1)))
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
        first, *deeper = self._levels
        known, places = first.look_up(leading.astype(np.int64))
        roots = np.full(len(leading), -1, np.int32)
        roots[known] = places
        starts = np.flatnonzero(arrays.look_up(roots >= 0, text.words))
        nodes: Ints = roots.take(text.words.take(starts)).astype(np.int64)
        yield 1, *first.ends(starts, nodes)
        for size, level in enumerate(deeper, 2):
            codes = inner.take(text.words.take(starts + (size - 1)))
            known, nodes = level.look_up(nodes * self._base + codes)
            starts = starts.take(known)
            yield size, *level.ends(starts, nodes)


class _Level:
    """The trie's sorted edges at one depth, and the phrase that each completes, or -1."""

    def __init__(self, edges: Ints, phrases: Ints) -> None:
        self._edges, self._phrases = edges, phrases
        self._bits = (32 * len(edges)).bit_length()
        self._sieve = np.zeros(1 << self._bits, bool)
        self._sieve[self._hashed(edges)] = True

    def _hashed(self, edges: Ints) -> Ints:
        return (edges * _GOLDEN >> 64 - self._bits) & len(self._sieve) - 1

    def look_up(self, wanted: Ints) -> tuple[Ints, Ints]:
        """Which of them are edges, and their places. The sieve spares most of them the search."""
        possible = np.flatnonzero(self._sieve.take(self._hashed(wanted)))
        places = self._edges.searchsorted(wanted.take(possible))
        is_edge = self._edges.take(places, mode="clip") == wanted.take(possible)
        return possible[is_edge], places[is_edge]

    def ends(self, starts: Ints, places: Ints) -> tuple[Ints, Ints]:
        found = self._phrases.take(places)
        return starts[found >= 0], found[found >= 0]
