"""From a piece of text to the key under which it is counted."""

import threading
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.errors import UsageError
from collodb.text import given, languages, words

APART = "\u2060"
"""Ends a stem that would otherwise equal a function word, as "willing" would "will"."""


class Memo:
    """A function on lists of strings, with a bounded memory that is searched without the GIL."""

    LIMIT = 6 << 20
    """Bytes of remembered strings, after which it starts afresh."""

    def __init__(self, function: Callable[[list[str]], list[str]]) -> None:
        self.function = function
        self.known = pa.array([], pa.string()), pa.array([], pa.string())
        self._lock = threading.Lock()

    def __call__(self, distinct: pa.StringArray) -> pa.StringArray:
        keys, values = self.known
        found = pc.index_in(keys, distinct).fill_null(-1).to_numpy()
        places = np.full(len(distinct) + 1, -1)
        places[found] = np.arange(len(keys))
        missing = np.flatnonzero(places[:-1] < 0)
        new_keys = distinct.take(missing)
        with self._lock:  # a stemmer must stay in one thread at a time
            new_values = pa.array(self.function(new_keys.to_pylist()), pa.string())
            old = self.known if self.known[0].nbytes < self.LIMIT else (keys[:0], values[:0])
            self.known = (
                pa.concat_arrays([old[0], new_keys]),
                pa.concat_arrays([old[1], new_values]),
            )
        places[missing] = len(keys) + np.arange(len(missing))
        return pa.concat_arrays([values, new_values]).take(places[:-1])


class Tokenizer:
    """The settings that decide what is counted, and a memory of the pieces already seen."""

    def __init__(self, keep_case: bool, normalize: str | None, language: str | None) -> None:
        self.keep_case, self.normalize, self.language = keep_case, normalize, language
        self.cuts = Memo(words.cut)
        self.forms = Memo(lambda pieces: list(map(self.form, pieces)))
        self.keys = Memo(lambda pieces: list(map(self.key, pieces))) if normalize else self.forms
        if normalize == "stem":
            _ = self._reduce

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker keeps one tokenizer, and so its memory, across tasks.
        return _shared, (self.keep_case, self.normalize, self.language)

    def form(self, piece: str) -> str:
        """A word's folded spelling, or the kind of a gap."""
        form = given.read(piece)[0] if given.MARK in piece else piece
        if words.is_word(form):
            return words.fold(form, self.keep_case)
        return words.gap_kind(piece) if form is piece else words.BREAK

    def key(self, piece: str) -> str:
        """The same, stemmed or lemmatised if the index is."""
        form = self.form(piece)
        if not self.normalize or not form.strip() or self._is_function_word(form):
            return form
        # An elided function word stays, so that "d'appels" counts with "d'appel".
        head, apostrophe, rest = form.partition("'")
        elided = head + apostrophe if rest and self._is_function_word(head) else ""
        if self.normalize == "lemma" and (lemma := given.read(piece)[1]):
            key = words.fold(lemma, self.keep_case)
        else:
            reduced = self._reduce(form.removeprefix(elided))
            key = elided + words.fold(reduced, self.keep_case).replace(" ", "-")
        return key + APART if self._is_function_word(key) else key or form

    def _is_function_word(self, word: str) -> bool:
        listed, word = languages.function_words(str(self.language)), word.lower()
        return word in listed or listed.issuperset(word.split("'"))

    @cached_property
    def _reduce(self) -> Callable[[str], str]:
        if self.normalize == "lemma":
            return languages.lemmatiser(str(self.language))
        if stem := languages.stemmer(str(self.language)):
            return stem
        raise UsageError(f"There is no stemmer for {self.language!r}. Leave out --normalize.")


@cache
def _shared(keep_case: bool, normalize: str | None, language: str | None) -> Tokenizer:
    return Tokenizer(keep_case, normalize, language)
