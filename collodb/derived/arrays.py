"""Sorting and grouping integers, on which all counting rests."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from collodb.text.texts import Ints

Flags = NDArray[np.bool_]


def width(values: Ints) -> int:
    """The bits that the largest value needs."""
    return int(values.max(initial=0)).bit_length()


def densify(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, 0 always first, and each value's place among them."""
    present = np.zeros(int(values.max(initial=0)) + 1, bool)
    present[values] = present[0] = True
    distinct = np.flatnonzero(present).astype(np.int32)
    places = np.empty(len(present), np.int32)
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(values)


class Packed:
    """Rows of integers that are not negative, as one key each. The keys sort as the rows do.

    Keys that leave no room for another column give way to their ranks, so any values fit.
    """

    def __init__(self, first: Ints, *others: Ints) -> None:
        self._low = int(first.min()) if len(first) else 0
        self._keys: Ints = (first - self._low).astype(np.uint64)
        self._bits = width(self._keys)
        self._ranked: list[Ints] | None = None
        self._widths: list[int] = []
        for column in others:
            self.append(column)

    def keep(self, rows: Ints) -> None:
        self._keys = self._keys.take(rows)

    def append(self, column: Ints) -> None:
        self._make_room(bits := width(column))
        _append(self._keys, column, bits)
        self._bits += bits
        self._widths.append(bits)

    def sorted(self, tail: Ints | None = None) -> tuple[Ints, int]:
        """The keys in order, each followed by its `tail` in so many bits."""
        self._make_room(bits := 0 if tail is None else width(tail))
        keys: Ints = self._keys.astype(np.uint32 if self._bits + bits < 32 else np.uint64)
        if tail is not None:
            _append(keys, tail, bits)
        keys.sort()
        return keys, bits

    def columns(self, keys: Ints) -> list[Ints]:
        """The rows that some keys stand for."""
        later: list[Ints] = []
        for bits in reversed(self._widths):
            later.insert(0, (keys & (1 << bits) - 1).astype(np.int32))
            keys = keys >> bits
        if self._ranked is None:
            return [keys.astype(np.int32) + self._low, *later]
        return [*(column.take(keys.astype(np.intp)) for column in self._ranked), *later]

    def _make_room(self, bits: int) -> None:
        if self._bits + bits >= 64:
            distinct, ranks = np.unique(self._keys, return_inverse=True)
            self._ranked, self._widths = self.columns(distinct), []
            self._keys, self._bits = ranks.view(np.uint64), len(distinct).bit_length()


def _append(keys: Ints, column: Ints, bits: int) -> None:
    keys <<= bits
    np.bitwise_or(keys, column, out=keys, dtype=keys.dtype, casting="unsafe")


def sort_rows(columns: Sequence[Ints]) -> tuple[Ints, Flags]:
    """The order of some rows, equal ones staying as they came, and which differ from the last."""
    # Sorting values is several times as quick as finding their order, so each carries its place.
    keys, bits = Packed(*columns).sorted(np.arange(len(columns[0]), dtype=np.uint32))
    return (keys & (1 << bits) - 1).astype(np.intp), changes(keys >> bits)


def distinct_rows(columns: Sequence[Ints]) -> tuple[list[Ints], Ints]:
    """The distinct rows in order, and how often each occurs."""
    rows = Packed(*columns)
    keys, _ = rows.sorted()
    starts = np.flatnonzero(changes(keys))
    return rows.columns(keys.take(starts)), gaps(starts, len(keys))


def changes(values: Ints) -> Flags:
    """Whether each value differs from the one before."""
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def gaps(starts: Ints, end: int) -> Ints:
    """The lengths of the runs that begin at `starts`."""
    lengths = np.empty(len(starts), np.int32)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1], casting="unsafe")
    lengths[-1:] = end - starts[-1:]
    return lengths


def sums(values: Ints, starts: Ints) -> Ints:
    """The totals of the runs that begin at `starts`."""
    # Several times quicker than add.reduceat when most runs are short.
    running = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running.take(starts), append=running[-1])
