"""From a piece of text to the key under which it is counted."""

import threading
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from collodb.errors import UsageError
from collodb.text import given, languages, words

APART = "\u2060"
"""Ends a stem that would otherwise equal a function word, as "willing" would "will"."""


class Memo(dict[str, str]):
    """A function's results for short strings. Quicker than `lru_cache`, and also bounded."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, key: str) -> str:
        value = self.function(key)
        if len(key) < 64:
            if len(self) >= 500_000:
                self.clear()
            self[key] = value
        return value


class Tokenizer:
    """The settings that decide what is counted, and a memory of the pieces already seen."""

    def __init__(self, keep_case: bool, normalize: str | None, language: str | None) -> None:
        self.keep_case, self.normalize, self.language = keep_case, normalize, language
        self.cuts = Memo(words.cut)
        self.forms = Memo(self._form)
        self.keys = Memo(self._key) if normalize else self.forms
        self._lock = threading.Lock()
        if normalize == "stem":
            _ = self._reduce

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker keeps one tokenizer, and so its memory, across tasks.
        return _shared, (self.keep_case, self.normalize, self.language)

    def _form(self, piece: str) -> str:
        form = given.read(piece)[0]
        if words.is_word(form):
            return words.fold(form, self.keep_case)
        return words.gap_kind(piece) if form is piece else words.BREAK

    def _key(self, piece: str) -> str:
        form = self.forms[piece]
        if not form.strip() or self._is_function_word(form):
            return form
        # An elided function word stays, so that "d'appels" counts with "d'appel".
        head, apostrophe, rest = form.partition("'")
        elided = head + apostrophe if rest and self._is_function_word(head) else ""
        if self.normalize == "lemma" and (lemma := given.read(piece)[1]):
            key = words.fold(lemma, self.keep_case)
        else:
            with self._lock:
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
