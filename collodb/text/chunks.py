"""Cutting texts at white space into chunks, of which few are distinct."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from collodb.text import arrays
from collodb.text.arrays import Ints
from collodb.text.texts import Texts

Bytes = NDArray[np.uint8]

_WIDE_SPACES = np.array(
    [int.from_bytes(chr(code).encode()) for code in (*range(0x2000, 0x200C), 0x202F, 0x3000)]
)
_BLOCK = 4 * arrays.BLOCK
_END = 0x1E
"""The record separator, which ends a sentence as a blank line does."""
_DEEPEST_QUOTE = 24
"""Bytes of quotation marks and spaces at the start of a line of mail."""


def chunks(texts: Texts) -> tuple[pa.DictionaryArray, Ints]:
    """The chunks, each with all the white space that follows it, and where they start."""
    data = np.frombuffer(texts.data, np.uint8)
    firsts = range(0, len(data), _BLOCK)
    lines = [np.flatnonzero(data[:-1][i : i + _BLOCK] == ord("\n")) + i for i in firsts]
    line_ends = np.concatenate([np.arange(0), *lines])
    data = _unquoted(data, line_ends + 1) if b">" in texts.data else data
    blocks = (_starts(data, first, texts.offsets) for first in firsts)
    starts = np.concatenate([*blocks, [len(data)]], dtype=np.int32)

    attached = np.concatenate([_wide(data, starts), starts.searchsorted(_wraps(data, line_ends))])
    places = starts[attached]
    attached = attached[texts.offsets.take(texts.offsets.searchsorted(places)) != places]
    if len(attached):
        starts = np.delete(starts, attached)
    return arrays.slices(data, starts).dictionary_encode(), starts


def _starts(data: Bytes, first: int, text_starts: Ints) -> Ints:
    """Where chunks start in one block of the data."""
    block = data[max(first - 1, 0) : first + _BLOCK]
    space = block <= ord(" ")
    begins = space[:-1] > space[1:]
    begins &= block[:-1] != 0x1B  # a terminal's colour code stays in one chunk
    if not first:
        begins = np.append(True, begins)
    low, high = text_starts.searchsorted([first, first + len(begins)])
    begins[text_starts[low:high] - first] = True
    return np.flatnonzero(begins).astype(np.int32) + np.int32(first)


def _three(data: Bytes, places: Ints) -> Ints:
    """The three bytes from each place, as one number."""
    first, second, third = (data.take(places + i, mode="clip").astype(np.int32) for i in range(3))
    return first << 16 | second << 8 | third


def _wide(data: Bytes, starts: Ints) -> Ints:
    """The chunks that begin with a wide or no-break space, which may be part of a blank line."""
    first = arrays.look_up(data, starts[:-1])
    chosen = np.flatnonzero((first == 0xC2) | (first >> 1 == 0xE2 >> 1))
    code = _three(data, starts[chosen])
    nearest = _WIDE_SPACES.take(_WIDE_SPACES.searchsorted(code), mode="clip")
    return chosen[(code >> 8 == 0xC2A0) | (code == nearest)]


def _wraps(data: Bytes, line_ends: Ints) -> Ints:
    """The ends of the lines that may break a word: after a hyphen or an ideograph."""
    last = line_ends - 1
    for _ in range(3):
        byte = data.take(last)
        last = np.maximum(last - ((byte <= ord(" ")) & (byte != ord("\n")) & (byte != _END)), -1)
    byte = data.take(last)
    doubtful = np.flatnonzero((byte == ord("-")) | (byte >= 0x80))
    code = _three(data, last[doubtful] - 2)
    lead = code >> 16
    hyphen = (code & 0xFF == ord("-")) | (code & 0xFFFF == 0xC2AD) | (code >> 1 == 0xE28090 >> 1)
    ideograph = (lead >= 0xE3) | (data.take(last[doubtful] - 3, mode="clip") >= 0xF0)
    return line_ends[doubtful[hyphen | ideograph]]


def _unquoted(data: Bytes, line_starts: Ints) -> Bytes:
    """Blank the `>` before each line of quoted mail, and end a sentence where the depth changes."""
    line_starts = np.append(0, line_starts)
    quoted = np.flatnonzero(data.take(line_starts) == ord(">"))
    if not len(quoted):
        return data
    starts = line_starts[quoted]
    ends, depths = starts.copy(), np.zeros(len(quoted), int)
    for _ in range(_DEEPEST_QUOTE):
        byte = data.take(ends)
        depths += byte == ord(">")
        ends += (byte == ord(">")) | (byte == ord(" "))
    depth_of = np.zeros(len(line_starts), int)
    depth_of[quoted] = depths
    data = data.copy()
    data[line_starts[1:][np.diff(depth_of) != 0] - 1] = _END
    # No broken word is joined across a vertical tab, so a sentence has the same words alone.
    data[arrays.covered(starts, ends)] = ord("\v")
    return data
