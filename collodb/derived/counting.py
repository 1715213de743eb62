"""Counting n-grams by sorting integers. Keys are exact at any vocabulary size and any n."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from collodb.text.texts import Ints as Ints

Keys = NDArray[np.unsignedinteger]

MAX_N = 5
SPELLINGS = 0
"""The "n" under which (word, form) pairs are counted, for an index of stems or lemmas."""


@dataclass(frozen=True)
class Stream:
    """Whole documents as one run of word ids, in which 0 is a boundary."""

    words: Ints
    forms: Ints | None
    offsets: Ints
    """Where each sentence starts, and where the last one ends."""
    documents: Ints
    """The document of each sentence."""


class Counts(NamedTuple):
    """Distinct n-grams in the order of their ids: one array for each word, and the counts."""

    words: tuple[Ints, ...]
    freq: Ints
    doc_freq: Ints

    def pick(self, rows: slice | Ints) -> "Counts":
        return Counts(tuple(ids[rows] for ids in self.words), self.freq[rows], self.doc_freq[rows])

    def arrow(self) -> pa.Table:
        """Rows as the count tables have them, with 0 for the words past the last."""
        size = len(self.freq)
        ids = [*self.words, *[np.zeros(size, np.int32)] * (MAX_N - len(self.words))]
        columns = {f"w{i}": column for i, column in enumerate(ids, 1)}
        n = np.full(size, len(self.words), np.int32)
        return pa.table({"n": n, **columns, "freq": self.freq, "doc_freq": self.doc_freq})


def count(stream: Stream, max_n: int) -> dict[int, Counts]:
    """The counts of a stream, by n."""
    ids, words = densify(stream.words)
    sentence_documents = np.unique(stream.documents, return_inverse=True)[1].astype(np.uint32)
    documents = np.repeat(sentence_documents, np.diff(stream.offsets))
    counts = {}
    is_word = stream.words != 0
    whole = np.ones(len(words), bool)
    for n in range(1, max_n + 1):
        size = max(len(words) - n + 1, 0)
        whole = whole[:size] & is_word[n - 1 :]
        found = tally([words[i : i + size] for i in range(n)], documents[:size], whole)
        counts[n] = found._replace(words=tuple(ids.take(column) for column in found.words))
    if stream.forms is not None:
        counts[SPELLINGS] = tally([stream.words, stream.forms], documents, is_word)
    return counts


def densify(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, 0 always first, and each value's place among them."""
    present = np.zeros(int(values.max(initial=0)) + 1, bool)
    present[values] = present[0] = True
    places = present.cumsum(dtype=np.int32) - 1
    return np.flatnonzero(present).astype(np.int32), places.take(values)


def tally(columns: Sequence[Ints], documents: Ints, chosen: NDArray[np.bool_]) -> Counts:
    """How often each chosen row of `columns` occurs, and in how many documents."""
    keys, steps = _pack([*columns, documents])
    # Rows that are not chosen become 0 and sort first, which is quicker than picking the others.
    keys *= chosen
    keys.sort()
    keys = keys[len(keys) - np.count_nonzero(chosen) :]
    size, firsts = len(keys), np.flatnonzero(_changes(keys))  # of each n-gram in each document
    keys = keys.take(firsts)
    keys >>= steps[-1].width
    starts = np.flatnonzero(_changes(keys))
    freq, doc_freq = _gaps(firsts.take(starts), size), _gaps(starts, len(keys))
    keys = keys[starts] if steps[-1].prefixes is None else steps[-1].prefixes[keys[starts]]
    return Counts(_unpack(keys, steps[:-1]), freq, doc_freq)


def combine(*parts: Counts) -> Counts:
    """Add counts up, and drop the n-grams whose counts cancel."""
    keys, steps = _pack(
        [np.concatenate(ids) for ids in zip(*(p.words for p in parts), strict=True)]
    )
    order = keys.argsort()
    keys = keys.take(order)
    starts = np.flatnonzero(_changes(keys))
    freq = _sums(np.concatenate([part.freq for part in parts]).take(order), starts)
    doc_freq = _sums(np.concatenate([part.doc_freq for part in parts]).take(order), starts)
    total = Counts(_unpack(keys.take(starts), steps), freq, doc_freq)
    return total if freq.all() else total.pick(np.flatnonzero(freq | doc_freq))


class _Step(NamedTuple):
    width: int
    prefixes: Keys | None


def _pack(columns: Sequence[Ints]) -> tuple[Keys, list[_Step]]:
    """Rows as integers in the same order. A prefix that leaves no room gives way to its rank."""
    widths = [int(column.max(initial=0)).bit_length() for column in columns]
    keys: Keys = columns[0].astype(np.uint32 if sum(widths) <= 32 else np.uint64)
    used, steps = widths[0], [_Step(widths[0], None)]
    for column, width in zip(columns[1:], widths[1:], strict=True):
        prefixes = None
        if used + width > 64:
            prefixes, ranks = np.unique(keys, return_inverse=True)
            keys, used = ranks.view(np.uint64), len(prefixes).bit_length()
        keys <<= width
        np.bitwise_or(keys, column, out=keys, dtype=keys.dtype, casting="unsafe")
        used += width
        steps.append(_Step(width, prefixes))
    return keys, steps


def _unpack(keys: Keys, steps: list[_Step]) -> tuple[Ints, ...]:
    columns = []
    for width, prefixes in reversed(steps):
        column = keys.astype(np.int32)
        column &= (1 << width) - 1
        columns.append(column)
        keys >>= width
        if prefixes is not None:
            keys = prefixes[keys]
    return tuple(reversed(columns))


def _changes(keys: Keys) -> NDArray[np.bool_]:
    changes = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:])
    return changes


def _gaps(starts: Ints, end: int) -> Ints:
    gaps = np.empty(len(starts), np.int32)
    np.subtract(starts[1:], starts[:-1], out=gaps[:-1], casting="unsafe")
    gaps[-1:] = end - starts[-1:]
    return gaps


def _sums(values: NDArray[np.generic], starts: Ints) -> Ints:
    # Several times quicker than add.reduceat when most runs are short.
    running = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running.take(starts), append=running[-1])
