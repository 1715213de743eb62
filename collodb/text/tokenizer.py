"""The settings that decide what is counted, and the key under which a form is counted."""

import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from collodb.errors import UsageError
from collodb.text import languages
from collodb.text.spelling import fold

APART = "\u2060"
"""Ends a stem that would otherwise equal a function word, as "willing" would "will"."""


class Tokenizer:
    """`language` may name several, as "en,fr". `annotate` names a model for `encode` to run,
    in so many `processes`: by default one for each core, and with 0 in this one.
    """

    def __init__(
        self,
        keep_case: bool,
        normalize: str | None,
        language: str | None,
        annotate: str | None = None,
        processes: int | None = None,
    ) -> None:
        self.keep_case, self.normalize, self.language = keep_case, normalize, language
        self.annotate, self.processes = annotate, processes
        self.pinned = languages.pinned(language)
        if normalize == "stem":
            for code in self.pinned:
                _reducer(normalize, code)

    def __reduce__(self) -> tuple[Any, ...]:
        # A cluster's worker is one process of many already.
        return Tokenizer, (self.keep_case, self.normalize, self.language, self.annotate, 0)

    def key(self, word: str) -> str:
        """The key of one word, out of context and in the first pinned language; " " for none."""
        if not any(map(str.isalnum, word)):
            return " "
        code = self.pinned[0] if self.pinned else "en"
        return self.reduced(fold(word, self.keep_case, code == "tr"), code)

    def reduced(self, form: str, code: str, lemma: str = "") -> str:
        """A folded form, stemmed or lemmatised if the index is."""
        if not self.normalize or not form:
            return form
        return _reduced(form, lemma, self.normalize, code, self.keep_case)

    def bare(self, keys: pa.StringArray) -> pa.StringArray:
        """Keys without their elided function words, in whatever language: l'état is état.

        A single letter after the apostrophe is an ending, not a word.
        """
        elided = pc.match_substring(keys, "'")
        if not elided.true_count:
            return keys
        pattern = f"^(?i:{'|'.join(languages.in_any('elisions'))})'(..)"
        bare = pc.replace_substring_regex(keys.filter(elided), pattern, r"\1", max_replacements=1)
        return pc.replace_with_mask(keys, elided, bare)


@lru_cache(1 << 18)
def _reduced(form: str, lemma: str, normalize: str, code: str, keep_case: bool) -> str:
    if form in languages.in_any("acronyms") or _is_function_word(form, code):
        return form
    # An elided function word stays, so that "d'appels" counts with "d'appel".
    head, apostrophe, rest = form.partition("'")
    elided = head + apostrophe if rest and _is_function_word(head, code) else ""
    if lemma:
        key = lemma if lemma.startswith(elided) else elided + lemma
    else:
        reduced = _reducer(normalize, code)(form.removeprefix(elided))
        key = elided + fold(reduced, keep_case, code == "tr").replace(" ", "-")
    return key + APART if _is_function_word(key, code) else key or form


def _is_function_word(word: str, code: str) -> bool:
    listed, word = languages.function_words(code), word.lower()
    return word in listed or listed.issuperset(word.split("'"))


@cache
def _reducer(normalize: str, code: str) -> Callable[[str], str]:
    reduce = languages.lemmatiser(code) if normalize == "lemma" else languages.stemmer(code)
    if reduce is None:
        raise UsageError(f"There is no stemmer for {code!r}. Leave out --normalize.")
    lock = threading.Lock()

    def locked(word: str) -> str:
        with lock:
            return reduce(word)

    return locked
