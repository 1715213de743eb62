"""What search matches: the stems of a word's parts, and the corpus's words that have them."""

import re
from collections import defaultdict
from collections.abc import Collection

from collodb.storage.session import Session
from collodb.text import languages
from collodb.text.words import fold

STOP = " "
"""Ends the stem of a function word, which keeps "will" apart from "willing"."""

_STRIP_PREFIXES = ("ar", "nl")
"""The languages whose stems need not begin as their words do."""


class Stems(dict[str, tuple[str, ...]]):
    """Each word's stems: "l'arrêt" has that of "arrêt", and "heat-flows" has two."""

    def __init__(self, session: Session) -> None:
        row = session.row("search/search_language")
        self.session, self.language = session, row["language"]
        self.stopwords = frozenset(row["stopwords"] or ())
        self.stem = languages.stemmer(self.language) or str

    def __missing__(self, key: str) -> tuple[str, ...]:
        word = fold(key)
        if word.isalnum() or word in self.stopwords:
            parts = [word]
        else:
            # What an apostrophe cuts off is an elision or an ending, if it is one letter.
            pieces = [piece for piece in word.split("'") if len(piece) > 1] or [word]
            parts = [part for piece in pieces for part in re.split("[-_]", piece) if part]
        self[key] = tuple(p + STOP if p in self.stopwords else self.stem(p) for p in parts)
        return self[key]

    def words(self, stems: Collection[str]) -> dict[str, dict[int, str]]:
        """For each stem, the corpus's words that have it, by id."""
        # Stemming the whole vocabulary would take longer than the search.
        length = 0 if self.language in _STRIP_PREFIXES else 2
        prefixes = {stem.strip()[: min(length, 1 if len(stem) < 4 else 2)] for stem in stems}
        pattern = "|".join(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", p) for p in sorted(prefixes))
        found: dict[str, dict[int, str]] = defaultdict(dict)
        if stems:
            rows = self.session.table("search/search_words", prefixes=pattern).to_pydict()
            for number, word in zip(rows["id"], rows["word"], strict=True):
                for stem in self[word]:
                    if stem in stems:
                        found[stem][number] = word
        return found
