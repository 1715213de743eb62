"""The column `words.initials`, by which a search passes over most words without reading them.

Each part of a word, as in "boundary-layer", sets one of 64 bits. Its first letter and the next
consonant choose which, so that case, accents, vowels and endings make no difference.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.text import arrays
from collodb.text.spelling import unaccented

ANY = 2**64 - 1

_PASSED = b"aeiouyAEIOUY."


def initials(words: pa.StringArray) -> NDArray[np.uint64]:
    if not len(words):
        return np.zeros(0, np.uint64)
    is_marked = pc.invert(pc.string_is_ascii(words))
    plain = unaccented("\0".join(words.filter(is_marked).to_pylist()).lower()).split("\0")
    words = pc.replace_with_mask(words, is_marked, pa.array(plain))
    data, offsets = arrays.joined(pc.binary_join_element_wise(words, "  ", ""))
    is_start = np.roll((data == ord("-")) | (data == ord("'")) | (data == ord("_")), 1)
    is_start[offsets[:-1]] = True
    starts = np.flatnonzero(is_start)
    is_passed = np.isin(np.arange(256), list(_PASSED))
    seconds, moving = starts + 1, np.arange(len(starts))
    while len(moving := moving[is_passed[data[seconds[moving]]]]):
        seconds[moving] += 1
    bits = np.uint64(1) << data[starts] % 8 * 8 + data[seconds] % 8
    return np.bitwise_or.reduceat(bits, starts.searchsorted(offsets[:-1]))


def beginning(letters: str) -> int:
    """The bits, of which a word has one if a part of it begins with these unaccented letters."""
    data = letters.encode()
    consonants = data[1:].translate(None, _PASSED)
    return (1 << consonants[0] % 8 if consonants else 0xFF) << data[0] % 8 * 8 if data else ANY
