"""What a word is: cutting a chunk of text into words and gaps, and folding each word."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import cache

import regex

from collodb.text import given

MAX_WORD = 128
"""Characters in the longest word. Anything longer is a boundary, like punctuation."""

SEPARATOR = "\0"
SPACE, BREAK, END = "", " ", "\n"
"""What a gap can be: nothing, the end of a phrase, or the end of a sentence too."""

_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    r"&&[\p{L}\p{M}\p{Nl}]--[\u0300-\u036f]]"
)
_START = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_INNER = rf"[0-9A-Za-z[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]]"
_INVISIBLE = "\u00ad\u200e\u200f\u2060\ufeff"
_JOINER = rf"(?:['’‘´\-‐‑·׳״]|[_\u200c\u200d{_INVISIBLE}]++|(?<=\d)[.,٫٬．](?=\d))"
_BETWEEN = "\ud800"
"""Joins chunks that are cut in one pass. No valid text holds a lone surrogate."""
_PIECES = rf"""
    [A-Za-z]++(?=[.,]?\s)                                              # the commonest word
  | [^\p{{L}}\p{{N}}{_BETWEEN}]++                                       # a gap
  | {_BETWEEN}
  | (?i:https?://|ftp://|www\.)(?:[\-./:?\#@!&+,;=%~_]*+{_INNER}++)++/? # a URL
  | (?:{_INNER}|[.+_\-]){{1,64}}+@{_INNER}++(?:[.\-]{_INNER}++)++       # a mail address
  | (?:\p{{LC}}\p{{M}}*+\.){{1,16}}\p{{LC}}\p{{M}}*+(?!{_INNER})\.?      # an initialism
    (?:{_JOINER}{_INNER}++)*+
  | {_START}{_INNER}*+(?:{_JOINER}{_INNER}++)*+                         # any other word
  | {_UNSPACED}[{_UNSPACED}\p{{M}}]*+                                   # words without spaces
"""
_GIVEN = rf"(?<![^{_BETWEEN}]){given.TOKEN}|"
_UNSPACED_RUN = regex.compile(_UNSPACED, regex.V1)
_FROM_THAI_ON = re.compile("[\u0e00-\u1fff\u2e80-\ud7ff\uf900-\U0010ffff]")
_BASE64 = re.compile(r"(?<![\w+/=-])[\w+/=-]{60,}", re.ASCII)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
_NO_CAPITALS = str.maketrans("", "", string.ascii_uppercase)
_ABBREVIATION = regex.compile(
    r"\.(?=\s)(?<=(?<![\w.'’\-])(?:[\p{Lu}--I]|Mrs?|Ms|Dr|Prof|St|Mme|Mlle|MM|vs|cf)\.)", regex.V1
)
_BLANK = regex.compile(r"[\s\p{Cf}]*+")
_SENTENCE_END = regex.compile(
    r"[.!?…][\p{Pe}\p{Pf}\"'*_]*+\s|[。！？।॥؟۔։።\u2029]|(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]"
)
_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
# Ligatures, presentation forms and full or half widths. NFKC on anything more would damage Thai.
_COMPATIBILITY = regex.compile(r"[\u0132\u0133\ufb00-\ufdcf\ufe70-\ufefc\uff00-\uffef]+")
_SPELLINGS = str.maketrans("’‘´ʼ‐‑", "''''--", _INVISIBLE + "\ufe0e\ufe0f")


def cut(chunks: list[str]) -> list[str]:
    """Put SEPARATOR between the words and gaps of each chunk. Each keeps its length in bytes."""
    if not chunks:
        return []
    masked = [_BASE64.sub(_mask_base64, chunk) if len(chunk) >= 60 else chunk for chunk in chunks]
    text = _BETWEEN.join(masked).replace(SEPARATOR, "\1")
    text = _COLOUR.sub(lambda code: " " * len(code[0]), text)
    # The point after "Mr" or an initial ends a phrase, as a comma would, but no sentence.
    text = _ABBREVIATION.sub(",", text, concurrent=False)
    pieces = _pattern(given.MARK in text).findall(text, concurrent=False)
    if _FROM_THAI_ON.search(text):
        pieces = list(_segmented(pieces))
    return SEPARATOR.join(pieces).split(SEPARATOR + _BETWEEN + SEPARATOR)


@cache
def _pattern(with_given: bool) -> regex.Pattern[str]:
    return regex.compile((_GIVEN if with_given else "") + _PIECES, regex.VERBOSE | regex.V1)


def _mask_base64(run: re.Match[str]) -> str:
    text = run[0]
    capitals = len(text) - len(text.translate(_NO_CAPITALS))
    is_random = len(text) / 6 < capitals < len(text) * 3 / 4 and any(map(str.isdigit, text))
    return "#" * len(text) if is_random or len(text) > 16 * MAX_WORD else text


def _segmented(pieces: list[str]) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    for piece in pieces:
        if not piece.isascii() and _UNSPACED_RUN.match(piece) and given.MARK not in piece:
            yield from WordBreaker(piece, "und")
        else:
            yield piece


def is_word(piece: str) -> bool:
    return len(piece) <= MAX_WORD and (piece[:1].isalpha() or bool(_WORDLIKE.search(piece)))


def gap_kind(piece: str) -> str:
    """SPACE, BREAK or END, for a piece that is no word."""
    if _SENTENCE_END.search(piece):
        return END
    return SPACE if _BLANK.fullmatch(piece) else BREAK


def fold(word: str, keep_case: bool = False) -> str:
    """The one spelling under which a word is counted."""
    if word.isascii():
        return word if keep_case else word.lower()
    word = _COMPATIBILITY.sub(lambda run: unicodedata.normalize("NFKC", run[0]), word)
    word = unicodedata.normalize("NFC", word.translate(_SPELLINGS).replace(" ", ""))
    return word if keep_case else unicodedata.normalize("NFC", word.replace("İ", "i").lower())
