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
    pieces = zip(*(_piece(shares, nth, max_n) for shares in blocks), strict=True)
    sizes, first, *following = map(np.concatenate, pieces)
    del pieces  # one word may have millions of tokens
    docs: Ints = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    grams = arrays.Packed(first)
    words, pairs, starts = _counted(grams, docs)
    holders = (pairs & (1 << arrays.width(docs)) - 1).astype(np.intp)
    postings = {
        "word": np.repeat(words.words[0], words.doc_freq),
        "doc": np.concatenate([shares.docs for shares in blocks]).take(holders),
        "freq": arrays.gaps(starts, len(docs)),
    }
    counts = [words]
    while following:
        going_on = np.flatnonzero(following[0] != 0)
        docs, last, *following = (column.take(going_on) for column in (docs, *following))
        grams.keep(going_on)
        grams.append(last)
        counts.append(_counted(grams, docs)[0])
    return pa.table(postings), counts


def _piece(shares: Shares, nth: int, max_n: int) -> list[Ints]:
    """How many of a range's tokens each document has, and the words from each token on."""
    positions = shares.positions[shares.edges[nth] : shares.edges[nth + 1]]
    docs = np.diff(positions.searchsorted(shares.doc_edges.astype(positions.dtype, copy=False)))
    positions = positions.astype(np.intp)
    ahead = (shares.words[min(i, len(shares.words) - 1) :] for i in range(max_n))
    return [docs, *(words.take(positions, mode="clip") for words in ahead)]


def _counted(grams: arrays.Packed, docs: Ints) -> tuple[Counts, Ints, Ints]:
    """The counts of some n-grams, each key of one in a document, and where its tokens start."""
    keys, bits = grams.sorted(docs)
    starts = np.flatnonzero(arrays.changes(keys))
    pairs = keys.take(starts)
    firsts = np.flatnonzero(arrays.changes(pairs >> bits))
    freq, doc_freq = arrays.gaps(starts.take(firsts), len(keys)), arrays.gaps(firsts, len(pairs))
    return Counts(grams.columns(pairs.take(firsts) >> bits), freq, doc_freq), pairs, starts


def combine(counts: Counts) -> Counts:
    """Add up the rows of each n-gram, and drop those whose counts cancel."""
    order, is_new = arrays.sort_rows(counts.words)
    starts = np.flatnonzero(is_new)
    freq, doc_freq = (arrays.sums(column.take(order), starts) for column in counts[1:])
    firsts = order.take(starts)
    total = Counts([ids.take(firsts) for ids in counts.words], freq, doc_freq)
    return total if freq.all() else total.pick(np.flatnonzero(freq | doc_freq))
