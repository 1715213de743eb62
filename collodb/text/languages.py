"""Function words, stemmers and lemmatisers, by ISO 639-1 code."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from collodb.errors import UsageError, require

LISTS = Path(__file__).with_name("stopwords")


def languages() -> list[str]:
    return sorted(path.stem for path in LISTS.glob("*.txt"))


def parse_words(text: str) -> list[str]:
    """The words of a list, in which `#` starts a comment."""
    return [word for line in text.splitlines() for word in line.partition("#")[0].split()]


@cache
def function_words(language: str) -> frozenset[str]:
    if language not in languages():
        raise UsageError(f"Unknown language {language!r}. Choose from: {', '.join(languages())}.")
    return frozenset(parse_words((LISTS / f"{language}.txt").read_text("utf-8")))


def stemmer(language: str) -> Callable[[str], str] | None:
    """The Snowball stemmer, if the language has one. It must stay in one thread at a time."""
    import Stemmer

    try:
        return Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        return None


def lemmatiser(language: str) -> Callable[[str], str]:
    """Dictionary lemmas; a word that the dictionary lacks is its own lemma."""
    simplemma = require("simplemma", "lemma")
    lemma = partial(simplemma.lemmatize, lang={"no": "nb"}.get(language, language))
    try:
        lemma("a")
    except ValueError as error:
        raise UsageError(
            f"There is no lemma dictionary for {language!r}. Ingest CoNLL-U, which brings its "
            "own lemmas, or leave out --normalize."
        ) from error
    return lemma
