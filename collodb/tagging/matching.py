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

Found = tuple[int, Ints, Ints]
"""A length, the tokens at which phrases of that length start, and their places in the list."""


def encoded(texts: Sequence[str], tokenizer: Tokenizer) -> Encoded:
    return encode(Texts.of(text.encode(errors="replace") for text in texts or [""]), tokenizer)


class Matcher:
    """A trie of phrases, with one sorted array of edges for each depth.

    Text and phrases go through one tokenizer, and the first word loses any elided function word.
    """

    def __init__(self, phrases: Sequence[str], tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        # A phrase is too short to show its language, on which its stems depend.
        codes = tokenizer.pinned if tokenizer.normalize else [tokenizer.language]
        own = (Tokenizer(tokenizer.keep_case, tokenizer.normalize, code) for code in codes)
        readings = [encoded(phrases, each) for each in own]
        keys = pa.concat_arrays([self._alike(listed.vocabulary) for listed in readings])
        # The boundary comes first, and so has code 0.
        self._keys = pa.concat_arrays([keys, tokenizer.bare(keys)]).unique()
        self._base = len(self._keys)
        numbers, sizes, path = map(np.concatenate, zip(*map(self._paths, readings), strict=True))
        starts, nodes = sizes.cumsum() - sizes, np.zeros(len(sizes), np.int64)
        self._levels: list[_Level] = []
        for depth in range(sizes.max(initial=0)):
            edges, nodes = np.unique(nodes * self._base + path[starts + depth], return_inverse=True)
            ends = sizes == depth + 1
            found = np.full(len(edges), len(phrases))
            np.minimum.at(found, nodes[ends], numbers[ends])
            self._levels.append(_Level(edges, np.where(found < len(phrases), found, -1)))
            numbers, starts, sizes, nodes = (a[~ends] for a in (numbers, starts, sizes, nodes))

    def _paths(self, listed: Encoded) -> tuple[Ints, Ints, Ints]:
        """The places and sizes of the phrases with no punctuation inside, and all their codes."""
        words = np.flatnonzero(listed.words)
        owners = listed.documents[listed.offsets.searchsorted(words, "right") - 1]
        numbers, first, sizes = np.unique(owners, return_index=True, return_counts=True)
        is_whole = words[first + sizes - 1] - words[first] == sizes - 1
        leading, inner = self._coded(listed.vocabulary)
        path = inner[listed.words[words]]
        path[first] = leading[listed.words[words[first]]]
        return numbers[is_whole], sizes[is_whole], path[np.repeat(is_whole, sizes)]

    def _alike(self, keys: pa.StringArray) -> pa.StringArray:
        """A phrase is too short to show that MIT is a German acronym, so it is none."""
        if self._tokenizer.keep_case:
            return keys
        foreign = languages.in_any("acronyms") - languages.language("en").acronyms
        is_foreign = pc.is_in(keys, pa.array(foreign, pa.string()))
        return pc.if_else(is_foreign, pc.utf8_lower(keys), keys)

    def _coded(self, vocabulary: pa.StringArray) -> tuple[Ints, Ints]:
        """The code of each key as a first word, and as a later one; 0 if it has none."""
        keys = self._alike(vocabulary)
        elided = np.flatnonzero(arrays.flags(pc.match_substring(keys, "'")))
        bare = self._tokenizer.bare(keys.take(elided))
        codes = pc.index_in(pa.concat_arrays([keys, bare]), self._keys).fill_null(0).to_numpy()
        inner, leading = codes[: len(keys)], codes[: len(keys)].copy()
        leading[elided] = codes[len(keys) :]
        return leading, inner

    def find(self, text: Encoded) -> Iterator[Found]:
        if self._levels:
            yield from self._walk(text.vocabulary, text.words)

    def find_acronyms(self, text: Encoded) -> Iterator[Found]:
        """The phrases that spell an acronym in lower case, as "it staff" does for IT staff."""
        listed = pa.array(languages.language("en").acronyms, pa.string())
        is_acronym = arrays.flags(pc.is_in(text.vocabulary, listed))
        if self._levels and is_acronym.any() and not self._tokenizer.keep_case:
            at = np.flatnonzero(arrays.look_up(is_acronym, text.words))
            reach = len(self._levels) - 1
            # The last token is a boundary. It ends each stretch, and stands in past either end.
            near = (at[:, None] + np.arange(-reach, reach + 2)).clip(-1, len(text.words) - 1)
            near[:, -1] = -1
            used, words = np.unique(text.words[near.ravel()], return_inverse=True)
            keys = pc.utf8_lower(text.vocabulary.take(used))
            for size, starts, found in self._walk(keys, words):
                yield size, near.ravel()[starts], found

    def _walk(self, vocabulary: pa.StringArray, words: Ints) -> Iterator[Found]:
        leading, inner = self._coded(vocabulary)
        first, *deeper = self._levels
        known, places = first.look_up(leading.astype(np.int64))
        roots = np.full(len(leading), -1, np.int64)
        roots[known] = places
        starts = np.flatnonzero(arrays.look_up(roots >= 0, words))
        nodes: Ints = roots.take(words.take(starts))
        yield 1, *first.ends(starts, nodes)
        for size, level in enumerate(deeper, 2):
            codes = inner.take(words.take(starts + (size - 1)))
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
