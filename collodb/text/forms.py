"""From words as written to their folded forms, where that depends on the words around them."""

import re
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, languages
from collodb.text.arrays import Column, Flags, Ints
from collodb.text.spelling import fold
from collodb.text.tokens import Tokens

_WRAP = re.compile(r"([-‐‑]?)[ \t]*\r?\n[ \t]*")
_SHOUTED_BEFORE, _SHOUTED_AFTER = 4, 5
"""Letters in a word in capitals that show its neighbour to be no acronym: JOIN US, but US NATO."""
_LONG_ACRONYMS = pa.array(
    "ASEAN COVID NAFTA NASDAQ UNAIDS UNESCO UNHCR UNICEF USAID".split()  # noqa: SIM905
)
"""Long words that are in capitals without being shouted."""


def folded(words: pa.StringArray, keep_case: bool) -> pa.StringArray:
    """`fold` for many words. Case is all that there is to fold in ASCII."""
    plain = words if keep_case else pc.ascii_lower(words)
    others = pc.invert(pc.string_is_ascii(words))
    if not others.true_count:
        return plain
    rest = words.filter(others)
    together = pc.binary_join(pa.ListArray.from_arrays([0, len(rest)], rest), "\0")[0].as_py()
    changed = pc.split_pattern(pa.array([fold(together, keep_case)]), "\0").values
    return pc.replace_with_mask(plain, others, changed)


def mend(tokens: Tokens) -> None:
    """Close up each word that a line's end broke. Its hyphen stays if its text has it elsewhere."""
    written = tokens.written
    is_broken = pc.match_substring(written.strings, "\n")
    if not is_broken.true_count:
        return
    broken = written.strings.filter(is_broken).to_pylist()
    closed = pa.array([_WRAP.sub(_closed, word) for word in broken])
    hyphenated = pa.array([_WRAP.sub(r"\1", word) for word in broken])
    wanted = folded(hyphenated, False).dictionary_encode()
    compounds = pc.if_else(pc.match_substring_regex(written.strings, "[-‐‑]"), written.strings, "")
    found = pc.index_in(folded(compounds, False), wanted.dictionary).fill_null(-1).to_numpy()

    at, elsewhere = written.where(arrays.flags(is_broken)), written.where(found >= 0)
    which = arrays.offsets_of(arrays.flags(is_broken))[written.places[at]]
    keeps = np.isin(
        tokens.texts_of(at) << 32 | wanted.indices.to_numpy()[which],
        tokens.texts_of(elsewhere) << 32 | found[written.places[elsewhere]],
    )
    written.strings = pc.replace_with_mask(written.strings, is_broken, closed)
    written.put(at[keeps], hyphenated.take(which[keeps]))


def _closed(wrap: re.Match[str]) -> str:
    """No typesetter adds a hyphen to a compound, beside a digit, or before a capital."""
    left, right = wrap.string[: wrap.start()], wrap.string[wrap.end() :]
    is_listed = f"{left}-{right}".lower() in languages.in_any("function_words")
    is_compound = is_listed or "-" in _WRAP.sub("", wrap.string)
    changes = left[-1].isdigit() or right[0].isdigit() or left.isupper() != right[0].isupper()
    return wrap[1] if is_compound or (changes and (len(left) > 1 or not right.islower())) else ""


def dot_turkish(forms: Column, tokens: Tokens, is_turkish: Flags) -> None:
    """Fold I to ı in the texts that are Turkish."""
    written = tokens.written
    at = written.where(arrays.flags(pc.match_substring(written.strings, "I")))
    at = at[is_turkish[tokens.texts_of(at)]]
    dotted = Column(written.strings, written.places[at])
    dotted.change(np.arange(len(at)), partial(fold, turkish=True))
    known = len(written.strings)
    forms.put(at, dotted.strings[known:], dotted.places - known)


def acronyms(tokens: Tokens, lower: pa.StringArray, language: pa.StringArray) -> Ints:
    """The tokens that are function words in capitals, amid running text.

    They are function words of English or of their text's language: EU is one only in Portuguese.
    """
    written = tokens.written
    possible, listed = _lists()
    at = written.where(arrays.flags(pc.is_in(written.strings, possible)))
    if not len(at):
        return at
    english = languages.language("en").acronyms
    pairs = zip(
        folded(written.strings.take(written.places[at]), keep_case=True).to_pylist(),
        language.take(tokens.texts_of(at)).to_pylist(),
        strict=True,
    )
    at = at[[w in english or w in languages.language(code or "en").acronyms for w, code in pairs]]

    is_upper = arrays.flags(pc.utf8_is_upper(written.strings))
    is_alpha = arrays.flags(pc.utf8_is_alpha(written.strings))
    is_running = ~is_upper & (is_alpha | arrays.flags(pc.utf8_is_lower(lower)))
    sentences, which = np.unique(tokens.sentences_of(at), return_inverse=True)
    first, beyond = tokens.offsets[sentences], tokens.offsets[sentences + 1]
    running = arrays.offsets_of(is_running[written.places[arrays.covered(first, beyond)]])
    at = at[(np.diff(running[arrays.offsets_of(beyond - first)]) > 0)[which]]

    shouted = np.zeros(len(at), bool)
    for step, letters in ((-1, _SHOUTED_BEFORE), (1, _SHOUTED_AFTER)):
        in_run = np.ones(len(at), bool)
        for distance in (1, 2):
            places = written.places.take(at + step * distance, mode="wrap")
            in_run &= is_upper[places]
            word = written.strings.take(places)
            is_long = is_alpha[places] & (pc.utf8_length(word).to_numpy() >= letters)
            is_long &= ~arrays.flags(pc.is_in(word, _LONG_ACRONYMS))
            shouted |= in_run & (is_long | arrays.flags(pc.is_in(word, listed)))
    before = lower.take(written.places[at - 1])
    follows_the = arrays.flags(pc.equal(before, "the")) & ~is_upper[written.places[at - 1]]
    return at[~shouted | follows_the]


@cache
def _lists() -> tuple[pa.StringArray, pa.StringArray]:
    """The possible acronyms, and the function words in capitals that are only ever shouted."""
    possible = languages.in_any("acronyms")
    shouted = {word.upper() for word in languages.in_any("common") if len(word) > 1} - possible
    english = languages.language("en")
    shouted |= {word.upper() for word in english.function_words if len(word) > 1} - english.acronyms
    curly = {word.replace("'", "’") for word in possible}
    return pa.array(list(possible | curly)), pa.array(list(shouted))
