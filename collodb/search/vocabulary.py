"""Finding the corpus's words that a query's words match.

Stemming the whole vocabulary would take longer than the search. So a regular expression, which
lets through every word that could have the stem, picks the few that are stemmed.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import or_
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import initials
from collodb.search.stems import SYLLABIC, Stems
from collodb.storage.session import Session
from collodb.text.spelling import unaccented

AT_ONCE = 48
"""Words in one expression. With many more, RE2 leaves its fast automaton."""
WORTH = 100
"""Sieving for one term takes about as long as stemming so many words."""
AFTER_ELISION = "^(?:[^']+')?"

_WRITTEN = {"e": "i", "i": "y", "y": "i", "l": "u", "x": "s", "t": "d", "p": "b", "k": "g"}
"""A letter that a stemmer may put at the end of a short stem, and the one that it replaces: hoping
gives hope, skies sky, and chevaux cheval. A long stem may differ in its last two."""
_DOUBLES = {"ae": "äæ", "oe": "öœ", "ue": "ü", "ss": "ß"}
_REWRITING = ("ar", "fi", "nl")
"""Their stemmers take off prefixes or change inner letters, so only the consonants are sure."""
_UNSURE = re.compile("[aeiouyjfsvzاأإآءؤئويىة\\W\\d]")


class Term(NamedTuple):
    """A part of a word, as sought in the documents of one language."""

    part: str
    language: str


class Match(NamedTuple):
    word: int
    """The id of the word that is counted."""
    spelling: str
    share: float


class Sieve(NamedTuple):
    """A regular expression, and the `initials` of the words that it can find."""

    pattern: str
    bits: int

    @classmethod
    def of(cls, letters: str, before: str, after: str = "") -> "Sieve":
        return cls(before + loosely(letters) + after, initials.beginning(letters))


_OPEN = Sieve("", initials.ANY)


def either(sieves: Iterable[Sieve]) -> dict[str, Any]:
    """The values for a statement that finds what any of them does."""
    patterns, bits = zip(*sorted(set(sieves)), strict=True)
    return {"pattern": "(?i)" + "|".join(patterns), "bits": reduce(or_, bits)}


def matches(
    session: Session, stems: dict[str, Stems], terms: Iterable[Term], has_forms: bool
) -> dict[Term, list[Match]]:
    found: dict[Term, list[Match]] = {}
    ordered = sorted(terms)
    is_sieved = len(ordered) <= AT_ONCE or len(ordered) * WORTH < _size(session)
    step = AT_ONCE if is_sieved else len(ordered)
    for start in range(0, len(ordered), step):
        asked: dict[str, list[Term]] = defaultdict(list)
        sieves: dict[str, set[Sieve]] = defaultdict(set)
        for term in ordered[start : start + step]:
            asked[term.language].append(term)
            own = _sieves(stems[term.language], term.part) if is_sieved else [_OPEN]
            sieves[term.language].update(own)
        words = session.table("search/words", **either(set().union(*sieves.values())))
        if has_forms:
            words = pa.concat_tables([words, session.table("search/forms", spelt=words)])
        for language, some in asked.items():
            pattern = either(sieves[language])["pattern"]
            rows = words.filter(pc.match_substring_regex(words["word"], pattern))
            found |= _matching(stems[language], some, rows)
    return found


def _size(session: Session) -> int:
    return int(session.execute("select count(*) from _collodb.words")[0][0].as_py())


def _matching(stems: Stems, terms: Sequence[Term], words: pa.Table) -> dict[Term, list[Match]]:
    wanted = defaultdict(set)
    for term in terms:
        for key in (*stems.keys(term.part), unaccented(term.part)):
            wanted[key].add(term)

    @cache
    def shares(part: str) -> list[tuple[Term, float]]:
        near = (part.lower(),) if part.isascii() else (unaccented(part), *part[:2])
        asking = {term for key in (*stems.keys(part), *near) for term in wanted.get(key, ())}
        return [(term, share) for term in asking if (share := stems.share(term.part, part))]

    found: dict[Term, list[Match]] = {term: [] for term in terms}
    for number, word in zip(words["id"].to_pylist(), words["word"].to_pylist(), strict=True):
        for part in stems.parts(word):
            for term, share in shares(part):
                found[term].append(Match(number, word, share))
    return found


def respellings(session: Session, words: Iterable[str]) -> dict[str, list[str]]:
    """For each word, those of the corpus that differ from it in case and accents at most."""
    plain = {word: unaccented(word.lower()) for word in words}
    found = defaultdict(list)
    ordered = sorted(set(plain.values()))
    for start in range(0, len(ordered), AT_ONCE):
        sieves = (Sieve.of(word, AFTER_ELISION, "$") for word in ordered[start : start + AT_ONCE])
        rows = session.table("search/words", **either(sieves))
        for spelling in rows["word"].to_pylist():
            for tail in {spelling, spelling.partition("'")[2]}:
                found[unaccented(tail.lower())].append(tail)
    return {word: found[key] for word, key in plain.items()}


def _sieves(stems: Stems, part: str) -> Iterator[Sieve]:
    if not part.isascii() and re.match(SYLLABIC, part):
        yield Sieve(loosely(part), initials.ANY)
        return
    start, plain = "(?:^|[-'_])", unaccented(part.lower())
    yield Sieve.of(plain, start, "(?:$|[-'_])")
    if plain.isalpha() and 1 < len(plain) < 6:
        yield Sieve("^" + r"\.".join(plain), initials.beginning(plain))
    if part in stems.stopwords or part.isupper():
        return
    for key in stems.keys(part):
        if stems.language in _REWRITING:
            sure = _UNSURE.sub("", key[:-1]) or _UNSURE.sub("", key)
            yield Sieve(".*".join(map(loosely, sure[:6])), initials.ANY)
        elif len(key) > 5:
            yield Sieve.of(key[:-2][:8], start)
        else:
            yield Sieve.of(key, start)
            if len(key) > 2 and key[-1] in _WRITTEN:
                yield Sieve.of(key[:-1] + _WRITTEN[key[-1]], start)


def loosely(letters: str) -> str:
    """An expression for unaccented letters, which also takes them with accents, or ö as oe."""
    pieces: list[str] = []
    for before, letter in zip(" " + letters, letters, strict=False):
        others = _accented().get(letter, "") + "yİ" * (letter == "i")
        piece = f"[{letter}{others}]" if letter.isalpha() else f"\\x{{{ord(letter):x}}}"
        if single := _DOUBLES.get(before + letter):
            pieces[-1] = f"(?:{pieces[-1]}{piece}|[{single}])"
        else:
            pieces.append(piece + "e?" * (letter in "aou"))
    return "".join(pieces)


@cache
def _accented() -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    codes = (*range(0xDF, 0x250), *range(0x386, 0x460), *range(0x1E00, 0x1F00))
    letters = [letter for letter in map(chr, codes) if letter.islower()]
    for letter, plain in zip(letters, unaccented("\0".join(letters)).split("\0"), strict=True):
        if plain != letter:
            found[plain[0]] += letter
    return found
