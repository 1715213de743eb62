"""Text as its shape: one byte for each character, which the rules for words can read quickly.

An ASCII character stands for itself. Any other becomes the ASCII one that behaves like it, or
one of the classes below.
"""

import re
import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

from collodb.text import spelling
from collodb.text.arrays import Flags, look_up

Shape = NDArray[np.uint8]

SMALL, CAPITAL, CASELESS, HEBREW, MARK, IDEOGRAPH, UNSPACED = range(0x80, 0x87)
INVISIBLE, SOFT_HYPHEN, SUPERSCRIPT, STOP = range(0x87, 0x8B)
SYMBOL = ord("^")
BLANK = ord("\v")
"""White space across which no broken word is joined."""

_LIKE = {
    **dict.fromkeys(spelling.INVISIBLE, INVISIBLE),
    **dict.fromkeys("’‘´·׳״", ord("'")),
    **dict.fromkeys("‐‑־", ord("-")),
    **dict(zip("＃＆＋＠∗", b"#&+@*", strict=True)),
    **dict.fromkeys("٫٬．", ord(",")),
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", SUPERSCRIPT),
    **dict.fromkeys("。！？।॥؟۔։።\u2029", STOP),
    "\u00ad": SOFT_HYPHEN,
    "\u0640": MARK,  # tatweel only stretches the letter before it
    "…": ord("!"),
    "”": ord('"'),
}
_CATEGORIES = {
    **dict.fromkeys(("Lo", "Lm", "Nl", "No"), CASELESS),
    **dict.fromkeys(("Mn", "Mc", "Me"), MARK),
    **dict.fromkeys(("Lu", "Lt"), CAPITAL),
    **dict.fromkeys(("Pe", "Pf"), ord(")")),
    **dict.fromkeys(("Zs", "Zl", "Cf"), BLANK),
    "Ll": SMALL,
    "Nd": ord("0"),
}
_SCRIPTS = {IDEOGRAPH: spelling.IDEOGRAPHIC, UNSPACED: spelling.UNSPACED, HEBREW: "א-ת"}

_known = np.zeros(sys.maxunicode + 1, np.uint8)
"""The shape of each character met so far."""
_known[:128] = [SYMBOL, *range(1, 128)]


def shape_of(characters: NDArray[np.uint32]) -> Shape:
    shape = look_up(_known, characters)
    if not shape.all():
        for code in set(characters[shape == 0].tolist()):
            _known[code] = _classify(chr(code))
        shape = look_up(_known, characters)
    return shape


def _classify(character: str) -> int:
    shape = _LIKE.get(character) or _CATEGORIES.get(unicodedata.category(character), SYMBOL)
    if shape == CASELESS:
        return next(
            (s for s, ranges in _SCRIPTS.items() if re.match(f"[{ranges}]", character)), shape
        )
    return BLANK if character.isspace() and shape == SYMBOL else shape


def among(members: bytes) -> Flags:
    """For each shape, whether it is in a character class."""
    table = np.zeros(256, bool)
    table[list(b"".join(re.findall(b"[%s]" % members, bytes(range(256)))))] = True
    return table
