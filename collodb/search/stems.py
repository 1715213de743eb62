"""What search matches: the stems of a word's parts, with and without their accents."""

import re
from collections.abc import Callable
from functools import cache

from collodb.text import languages
from collodb.text.spelling import IDEOGRAPHIC, fold, unaccented
from collodb.text.tokenizer import APART

NEAR = 0.5
"""What an occurrence counts for when its accents are not those of the query."""
STOP = " "
"""Ends the stem of a function word, which keeps "will" apart from "willing"."""
SYLLABIC = f"[{IDEOGRAPHIC}\uac00-\ud7a3]"
"""Chinese, Japanese and Korean, in which a word is often found only inside a longer one."""

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_PLAIN = re.compile("[a-zà-öø-ÿ0-9]+(?:-[a-zà-öø-ÿ0-9]+)*")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]\.?")


class Stems:
    """The rules of one language."""

    def __init__(self, language: str, stopwords: frozenset[str]) -> None:
        self.language, self.stopwords = language, stopwords
        self._stem: Callable[[str], str] = languages.stemmer(language) or str
        self._acronyms = languages.language("en").acronyms | languages.language(language).acronyms
        self.parts, self.keys = cache(self._parts), cache(self._keys)

    def _parts(self, word: str) -> tuple[str, ...]:
        """Those of "l'arrêt" are "arrêt", and "heat-flows" has two."""
        if word in self._acronyms:
            return (word.removesuffix("'s"),)
        if word in self.stopwords:
            return (word,)
        if _PLAIN.fullmatch(word):
            return tuple(word.split("-"))
        lowered = self._lower(word)
        if lowered in self.stopwords:
            return (lowered,)
        if _INITIALS.fullmatch(lowered):
            letters = lowered.replace(".", "")
            return (letters.upper() if letters.upper() in self._acronyms else letters,)
        # What an apostrophe cuts off is an elision or an ending, if it is one letter.
        pieces = [piece for piece in word.split("'") if len(piece) > 1] or [word]
        parts = (self._lower(part) for piece in pieces for part in re.split("[-_]", piece) if part)
        return tuple(pair for part in parts for pair in _pairs(part))

    def _lower(self, word: str) -> str:
        if word in self._acronyms or word.endswith(APART):
            return word
        return fold(word, turkish=self.language == "tr")

    def stem(self, part: str) -> str:
        if part in self.stopwords or part in self._acronyms:
            return part.lower() + STOP if part in self.stopwords else part
        return self._stem(part.removesuffix(APART))

    def _keys(self, part: str) -> frozenset[str]:
        """Two parts match if they share one of these.

        A stemmer needs the accents to know an ending, and the query may lack them. So they are
        taken off both after stemming and before.
        """
        if part.isascii() or part in self.stopwords:
            return frozenset((unaccented(self.stem(part)),))
        spellings = {part, unaccented(part), unaccented(part.translate(_UMLAUTS))}
        return frozenset(unaccented(self._stem(s.removesuffix(APART))) for s in spellings)

    def share(self, asked: str, part: str) -> float:
        """What one occurrence of a word's part counts for a part of the query."""
        if self.keys(asked).isdisjoint(self.keys(part)):
            return NEAR * _is_near(asked, part)
        return 1.0 if _accents_agree(asked, part) else NEAR


def _pairs(part: str) -> list[str]:
    if len(part) < 3 or part.isascii() or not re.match(SYLLABIC, part):
        return [part]
    return [part[start : start + 2] for start in range(len(part) - 1)]


def _accents_agree(asked: str, part: str) -> bool:
    """Whether the first letters in which they differ are different letters."""
    for first, second in zip(asked, part, strict=False):
        if first != second:
            return unaccented(first)[:1] != unaccented(second)[:1]
    return True


def _is_near(asked: str, part: str) -> bool:
    """An acronym for "who", "thé" for "the", or a word that holds one Chinese character."""
    if len(asked) == 1 and not asked.isascii() and re.match(SYLLABIC, asked):
        return asked in part
    return len(asked) == len(part) and unaccented(asked) == unaccented(part).lower()
