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


def sort_rows(columns: Sequence[Ints]) -> tuple[Ints, Flags]:
    """The order of some rows, equal ones staying as they came, and which differ from the last.

    A row becomes one integer. A prefix that leaves no room gives way to its rank, so the keys are
    exact for any values.
    """
    widths, spare = list(map(width, columns)), len(columns[0]).bit_length()
    keys: Ints = columns[0].astype(np.uint32 if sum(widths) + spare <= 32 else np.uint64)
    used = widths[0]
    for column, bits in zip(columns[1:], widths[1:], strict=True):
        if used + bits > 64:
            keys, used = np.unique(keys, return_inverse=True)[1].view(np.uint64), spare
        _append(keys, column, bits)
        used += bits
    if used + spare > 64:
        order = keys.argsort(kind="stable")
        return order, changes(keys.take(order))
    # Sorting values is several times as quick as finding their order, so each carries its place.
    _append(keys, np.arange(len(keys), dtype=np.uint32), spare)
    keys.sort()
    order = np.empty(len(keys), np.intp)
    np.bitwise_and(keys, (1 << spare) - 1, out=order, casting="unsafe")
    keys >>= spare
    return order, changes(keys)


def _append(keys: Ints, column: Ints, bits: int) -> None:
    keys <<= bits
    np.bitwise_or(keys, column, out=keys, dtype=keys.dtype, casting="unsafe")


def distinct_rows(columns: Sequence[Ints]) -> tuple[list[Ints], Ints]:
    """The distinct rows in order, and how often each occurs."""
    order, is_new = sort_rows(columns)
    starts = np.flatnonzero(is_new)
    firsts = order.take(starts)
    return [column.take(firsts) for column in columns], gaps(starts, len(order))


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
