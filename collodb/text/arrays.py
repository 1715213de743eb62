"""Passing strings and ranges between Arrow and NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

BLOCK = 1 << 17
"""Elements to work on at a time, so that temporary arrays stay in the processor's cache."""


def slices(data: Any, offsets: Ints, kind: pa.DataType | None = None) -> pa.Array:
    """A buffer cut into strings, without a copy."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(kind or pa.string(), len(offsets) - 1, buffers)


def joined(strings: pa.Array) -> tuple[NDArray[np.uint8], Ints]:
    """The bytes of all the strings, and where each starts among them."""
    _, edges, data = strings.buffers()
    offsets = np.frombuffer(edges, np.int32, len(strings) + 1, 4 * strings.offset)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def between(data: Any, starts: Ints, ends: Ints, kind: pa.DataType | None = None) -> pa.Array:
    """The strings in some ranges of a buffer, which are in order and do not overlap."""
    edges = np.append(np.column_stack([starts, ends]), len(data))
    return slices(data, edges, kind).take(np.arange(0, 2 * len(starts), 2))


def flags(booleans: pa.Array) -> Flags:
    return np.asarray(booleans.to_numpy(zero_copy_only=False))


def offsets_of(sizes: Ints | Flags) -> Ints:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def covered(starts: Ints, ends: Ints) -> Ints:
    """Every number in some ranges."""
    offsets = offsets_of(ends - starts)
    return np.repeat(starts - offsets[:-1], ends - starts) + np.arange(offsets[-1])


def look_up(table: NDArray[Any], places: Ints) -> NDArray[Any]:
    """`table[places]`. NumPy would first widen all the places to 64 bits, in fresh memory."""
    found = np.empty(len(places), table.dtype)
    for start in range(0, len(places), BLOCK):
        block = slice(start, start + BLOCK)
        table.take(places[block], out=found[block], mode="wrap")
    return found


def each(function: Callable[[Any], Any], strings: pa.Array, kind: type = np.uint8) -> Any:
    """A function's value for each string, called once for each distinct one."""
    coded = strings.dictionary_encode()
    values: NDArray[Any] = np.array(
        [function(string) for string in coded.dictionary.to_pylist()], kind
    )
    return values.take(coded.indices.to_numpy())


@dataclass
class Column:
    """A string for each token, as places in a list whose first string is empty."""

    strings: pa.StringArray
    places: Ints

    def where(self, chosen: Flags) -> Ints:
        """The tokens whose strings are chosen."""
        return np.flatnonzero(look_up(chosen, self.places)) if chosen.any() else np.arange(0)

    def put(self, tokens: Ints, strings: pa.StringArray, which: Ints | None = None) -> None:
        """Give some tokens new strings: one each, or those at the places `which`."""
        self.places[tokens] = len(self.strings) + (
            np.arange(len(tokens)) if which is None else which
        )
        self.strings = pa.concat_arrays([self.strings, strings])

    def change(self, tokens: Ints, function: Callable[[str], str]) -> None:
        """Pass some tokens' strings through a function, which sees each once."""
        places = self.places[tokens]
        used = np.zeros(len(self.strings), bool)
        used[places] = True
        changed = pa.array(map(function, self.strings.filter(used).to_pylist()), pa.string())
        self.put(tokens, changed, offsets_of(used).take(places))
