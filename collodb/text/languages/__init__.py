"""What is known of each language: one file beside this one, named for its ISO 639-1 code."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from collodb.errors import UsageError, require

_FOLDER = Path(__file__).parent
Words = frozenset[str]


@dataclass(frozen=True)
class Language:
    function_words: Words
    acronyms: Words
    """The function words, in capitals, that are taken for acronyms when so written: WHO, WHO's."""
    markers: dict[str, tuple[str, ...]]
    """Words that hint at the grammar around them. A determiner opens a noun phrase, a genitive
    or a link joins two, a verbal leads to a verb, and a numeral counts."""
    plurals: tuple[tuple[str, str], ...]
    """Plural endings, longest first, each with a singular ending that it may stand for."""
    elisions: Words = frozenset()
    """Function words that lean on the next word, as in l'état."""
    common: Words = frozenset()
    """The commonest function words, which say most about a text's language."""
    lookalikes: Words = frozenset()
    """Everyday words of its own that are function words of other languages: war, car, son."""
    scripts: Words = frozenset()
    """How Unicode's names for its letters begin, unless they are Latin."""
    stressed: Words = frozenset()
    """Short function words that are put in capitals for emphasis, and are no acronyms."""
    negations: Words = frozenset()
    titles: Words = frozenset()
    """Abbreviations that lead to a name: Dr. Reed."""
    abbreviations: Words = frozenset()
    """Those that may as well end a sentence: Acme Inc. said. Some are titles too: Main St."""
    numbered: Words = frozenset()
    """Those that are abbreviations only before a number: No. 10."""
    labelled: Words = frozenset()
    """Nouns after which a capital is a label, and no initial: vitamin D."""
    particles: Words = frozenset()
    """Common words that may begin a surname, and so no sentence: M. Le Pen."""
    suspended: Words = frozenset()
    """Conjunctions that may follow a hanging hyphen: pre- and post-war."""


@cache
def languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def fingerprint() -> str:
    """Changes when any language's file does."""
    files = (_FOLDER / f"{code}.toml" for code in languages())
    return xxh3_64_hexdigest(b"".join(path.read_bytes() for path in files))


def parse_words(text: str) -> list[str]:
    """The words of a list, in which `#` starts a comment."""
    return [word for line in text.splitlines() for word in line.partition("#")[0].split()]


@cache
def language(code: str) -> Language:
    if code not in languages():
        raise UsageError(f"Unknown language {code!r}. Choose from: {', '.join(languages())}.")
    facts = tomllib.loads((_FOLDER / f"{code}.toml").read_text("utf-8"))
    markers = {role: tuple(words.split()) for role, words in facts.pop("markers").items()}
    rules = (rule.partition(">")[::2] for rule in facts.pop("plurals", "").split())
    lists = {name: Words(parse_words(words)) for name, words in facts.items()}
    whole = lists.pop("function_words")
    short = (word for word in whole - lists.get("stressed", Words()) if 2 <= len(word) <= 3)
    capitals = [word.upper() for word in short if word.isalpha() and word.islower()]
    return Language(
        function_words=whole | lists.get("elisions", Words()),
        acronyms=Words(word + ending for word in capitals for ending in ("", "'s")),
        markers=markers,
        plurals=tuple(sorted(rules, key=lambda rule: -len(rule[0]))),
        **lists,
    )


def function_words(code: str) -> Words:
    return language(code).function_words


@cache
def in_any(name: str) -> Words:
    """One of the lists of words, over all languages."""
    return Words().union(*(getattr(language(code), name) for code in languages()))


def pinned(setting: str | None) -> tuple[str, ...]:
    """The languages that a setting such as "en,fr" names."""
    codes = tuple(dict.fromkeys(code.strip() for code in setting.split(","))) if setting else ()
    for code in codes:
        language(code)
    return codes


def stemmer(code: str) -> Callable[[str], str] | None:
    """The Snowball stemmer, if the language has one. It must stay in one thread at a time."""
    import Stemmer

    try:
        return Stemmer.Stemmer(code, 0).stemWord
    except KeyError:
        return None


def lemmatiser(code: str) -> Callable[[str], str]:
    """Dictionary lemmas; a word that the dictionary lacks is its own lemma."""
    simplemma = require("simplemma", "lemma")
    lemma = partial(simplemma.lemmatize, lang={"no": "nb"}.get(code, code))
    try:
        lemma("a")
    except ValueError as error:
        raise UsageError(
            f"There is no lemma dictionary for {code!r}. Ingest CoNLL-U, which brings its "
            "own lemmas, or leave out --normalize."
        ) from error
    return lemma
