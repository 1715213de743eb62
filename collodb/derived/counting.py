"""Counting words and n-grams by sorting integers.

The tokens of all blocks are shared out by ranges of word ids. Each range is then counted once, on
its own, so no counts are left to add up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collodb.derived import arrays
from collodb.derived.blocks import Block
from collodb.text.arrays import look_up
from collodb.text.texts import Ints


class Counts(NamedTuple):
    """Distinct n-grams in the order of their ids: one array for each word, and the counts."""

    words: Sequence[Ints]
    freq: Ints
    doc_freq: Ints

    def pick(self, rows: Ints) -> "Counts":
        words = [ids.take(rows) for ids in self.words]
        return Counts(words, self.freq.take(rows), self.doc_freq.take(rows))

    def arrow(self) -> pa.Table:
        columns = {f"w{i}": ids for i, ids in enumerate(self.words, 1)}
        return pa.table({**columns, "freq": self.freq, "doc_freq": self.doc_freq})


class Shares(NamedTuple):
    """A block's tokens, listed range by range."""

    words: Ints
    positions: Ints
    edges: Ints
    """Where each range's positions start, and where the last one's end."""
    docs: Ints
    doc_edges: Ints


def frequencies(block: Block) -> tuple[Ints, Ints]:
    """A block's word ids, and how often each occurs."""
    return block.ids[1:], block.freq[1:]


def ranges(seen: Sequence[tuple[Ints, Ints]], size: int) -> Ints:
    """The first word id of each range of about `size` tokens."""
    ids, freqs = map(np.concatenate, zip(*seen, strict=True))
    mass = np.bincount(ids, freqs, 1).cumsum()
    return np.unique([1, *mass.searchsorted(np.arange(size, mass[-1], size))])


def share_out(block: Block, firsts: Ints) -> Shares:
    # Punctuation comes before the first range. Small integers are sorted by radix.
    which = firsts.searchsorted(block.ids, "right").astype(np.min_scalar_type(len(firsts)))
    edges = np.bincount(which, block.freq, len(firsts) + 1).cumsum().astype(np.int64)
    which = look_up(which, block.words)
    positions = which.argsort(kind="stable").astype(np.int32)
    return Shares(block.column("words"), positions, edges, block.docs, block.doc_edges)


def count(blocks: Sequence[Shares], nth: int, max_n: int) -> tuple[pa.Table, list[Counts]]:
    """The postings of a range's words, and for each n the counts of the n-grams that they begin."""
    # One word may have millions of tokens, so each step frees its arrays before the next.
    pieces = zip(*(_piece(shares, nth, max_n) for shares in blocks), strict=True)
    sizes, *columns = map(np.concatenate, pieces)
    del pieces
    docs = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    rows, is_new = arrays.sort_rows([columns[0] - columns[0].min(initial=2**31 - 1)])
    words, pairs = _counted(columns[:1], docs, rows, is_new)
    postings = {
        "word": np.repeat(words.words[0], words.doc_freq),
        "doc": np.concatenate([s.docs for s in blocks]).take(docs.take(rows.take(pairs))),
        "freq": arrays.gaps(pairs, len(rows)),
    }
    counts = [words]
    for n in range(2, max_n + 1):
        rows, keys = _extended(rows, is_new, columns[n - 1])
        order, is_new = arrays.sort_rows(keys)
        rows = rows.take(order)
        del keys, order
        counts.append(_counted(columns[:n], docs, rows, is_new)[0])
    return pa.table(postings), counts


def _piece(shares: Shares, nth: int, max_n: int) -> list[Ints]:
    """How many of a range's tokens each document has, and the words from each token on."""
    positions = shares.positions[shares.edges[nth] : shares.edges[nth + 1]]
    docs = np.diff(positions.searchsorted(shares.doc_edges.astype(positions.dtype, copy=False)))
    positions = positions.astype(np.intp)
    ahead = (shares.words[min(i, len(shares.words) - 1) :] for i in range(max_n))
    return [docs, *(words.take(positions, mode="clip") for words in ahead)]


def _extended(rows: Ints, is_new: arrays.Flags, following: Ints) -> tuple[Ints, list[Ints]]:
    """The sorted rows that go on with a word, and their keys: the n-gram's rank, and that word."""
    last = following.take(rows)
    going_on = np.flatnonzero(last != 0)
    return rows.take(going_on), [is_new.cumsum(dtype=np.int32).take(going_on), last.take(going_on)]


def _counted(
    columns: Sequence[Ints], docs: Ints, rows: Ints, is_new: arrays.Flags
) -> tuple[Counts, Ints]:
    """The counts of some sorted rows, and where each pair of an n-gram and a document starts."""
    pairs = np.flatnonzero(is_new | arrays.changes(docs.take(rows)))
    firsts = np.flatnonzero(is_new.take(pairs))
    starts = pairs.take(firsts)
    examples = rows.take(starts)
    words = [column.take(examples) for column in columns]
    return Counts(words, arrays.gaps(starts, len(rows)), arrays.gaps(firsts, len(pairs))), pairs


def combine(counts: Counts) -> Counts:
    """Add up the rows of each n-gram, and drop those whose counts cancel."""
    order, is_new = arrays.sort_rows(counts.words)
    starts = np.flatnonzero(is_new)
    freq, doc_freq = (arrays.sums(column.take(order), starts) for column in counts[1:])
    firsts = order.take(starts)
    total = Counts([ids.take(firsts) for ids in counts.words], freq, doc_freq)
    return total if freq.all() else total.pick(np.flatnonzero(freq | doc_freq))
