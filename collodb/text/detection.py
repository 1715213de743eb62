"""The language of each text, from the function words and scripts in a sample of its tokens."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, languages
from collodb.text.arrays import Ints
from collodb.text.tokens import Tokens

_COMMON, _LISTED, _SCRIPT = 4, 2, 2
"""What a word counts for. A capital halves a function word's worth, since it may be in a name."""
_AMPLE = 16
"""A language must lead by a common word's worth, or with this score by any word's."""
_SAMPLE, _MOST = 60, 2000
"""Tokens looked at in a text: so many, and one in fifty more, spread evenly."""
_LANES = -(-len(languages.languages()) // 4) * 4
"""Scores are 16 bits wide, and are added four at a time."""


def score(tokens: Tokens, lower: pa.StringArray) -> Ints:
    """For each text and language, the evidence. `lower` has each spelling folded."""
    evidence, rows = _evidence(tokens.written.strings, lower)
    bounds = tokens.offsets[tokens.first_sentences]
    sizes = np.diff(bounds)
    taken = np.minimum(sizes, np.minimum(_SAMPLE + sizes // 50, _MOST))
    offsets = arrays.offsets_of(taken)
    nth = np.arange(offsets[-1]) - np.repeat(offsets[:-1], taken)
    places = np.repeat(bounds[:-1], taken) + (nth * np.repeat(sizes / taken, taken)).astype(int)
    sample = arrays.look_up(rows, tokens.written.places.take(places)).astype(np.intp)
    # One lane at a time stays in the processor's cache.
    lanes = (lane.copy().take(sample) for lane in evidence.view(np.uint64).T)
    sums = np.column_stack([np.add.reduceat(lane, offsets[:-1]) for lane in lanes])
    return sums.view(np.uint16)[:, : len(languages.languages())]


def detected(scores: Ints) -> pa.StringArray:
    second, best = np.sort(scores, axis=1)[:, -2:].T
    unsure = best - second < np.where(best < _AMPLE, _COMMON, _LISTED)
    return pa.array(languages.languages()).take(pa.array(scores.argmax(axis=1), mask=unsure))


def likeliest(scores: Ints, codes: Sequence[str]) -> Ints:
    """For each text, the place of its language among some. The first of them wins a tie."""
    return np.asarray(scores[:, [languages.languages().index(code) for code in codes]].argmax(1))


def _evidence(written: pa.StringArray, lower: pa.StringArray) -> tuple[Ints, Ints]:
    """A small table of scores, and each spelling's row in it."""
    listed, weights = _weights()
    # An elided word tells by its first part: l'état.
    heads = lower
    elided = pc.match_substring(lower, "'")
    if elided.true_count:
        parts = pc.replace_substring_regex(lower.filter(elided), _elided(), r"\1'")
        heads = pc.replace_with_mask(lower, elided, parts)
    initials = pc.utf8_slice_codeunits(written, 0, 1).dictionary_encode()
    letters, letter_of = initials.dictionary.to_pylist(), initials.indices.to_numpy()
    scripts = np.array([_script(letter) for letter in letters])
    places = pc.index_in(heads, listed).fill_null(-1).to_numpy()
    known = np.flatnonzero(places >= 0)
    halved = np.array([letter.isupper() for letter in letters], np.uint16)[letter_of[known]]
    words = scripts[letter_of[known]] + (weights[places[known]] >> halved[:, None])
    rows = letter_of.copy()
    rows[known] = len(scripts) + np.arange(len(known))
    return np.concatenate([scripts, words]), rows


@cache
def _elided() -> str:
    return f"^({'|'.join(languages.in_any('elisions'))})'..+"


@cache
def _weights() -> tuple[pa.StringArray, Ints]:
    words = [*languages.in_any("function_words"), *(f"{w}'" for w in languages.in_any("elisions"))]
    places = {word: place for place, word in enumerate(words)}
    weights = np.zeros((len(words), _LANES), np.uint16)
    for lane, code in enumerate(languages.languages()):
        language = languages.language(code)
        # Alone, an elided form is more likely a letter.
        weights[[places[w] for w in language.function_words - language.elisions], lane] = _LISTED
        common = [*language.common, *(f"{word}'" for word in language.elisions)]
        weights[[places[word] for word in common], lane] = _COMMON
        weights[[places[word] for word in language.lookalikes], lane] = _LISTED
    return pa.array(words), weights


@lru_cache(1 << 14)
def _script(letter: str) -> Ints:
    script = unicodedata.name(letter or " ", "").partition(" ")[0]
    weights = np.zeros(_LANES, np.uint16)
    for lane, code in enumerate(languages.languages()):
        if script in (scripts := languages.language(code).scripts):
            # Japanese has kana beside its ideographs, and must outweigh them.
            weights[lane] = _SCRIPT * len(scripts)
    return weights
