"""What the explorer's links ask for: the pattern whose lines a row has counted."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from collodb.query.cql import MAX_TOKENS


def is_pattern(query: str) -> bool:
    return bool(re.search(r'[\[|*"]', query))


def lemma(word: str, pos: str | None) -> str:
    return f'[lemma="{word}"%l & pos="{pos}"]' if pos else f'[lemma="{word}"%l]'


def spellings(row: Mapping[str, Any]) -> str:
    """A term in all its forms."""
    return any_of([row["term"], *row["variants"]])


def any_of(phrases: Sequence[str]) -> str:
    forms = [phrase.split() for phrase in phrases]
    if len(forms) < 2:
        return "".join(phrases)
    while sum(map(len, forms)) > MAX_TOKENS and len(forms) > 1:
        forms.pop()
    if all(len(form) == 1 for form in forms):
        return "|".join(word for (word,) in forms)
    return " | ".join(f"({' '.join(map(_exactly, form))})" for form in forms)


def _exactly(word: str) -> str:
    return f'"{word}"' if re.fullmatch(r"[\w'-]+", word) else f'"{word}"%l'


def words(query: str) -> list[str]:
    """A search's quoted phrases, and its words but the shortest."""
    found = re.findall(r'"([^"]+)"|(\w[\w-]{3,}|[^\W\0-\u07ff]+|[A-Z]{2,})', query)
    return [phrase or word for phrase, word in found]


def as_terms(phrases: Sequence[str]) -> list[dict[str, str]]:
    return [{"term": phrase} for phrase in phrases if phrase.strip()]


def keyphrases_for(text: str) -> int:
    """A short text has few phrases that deserve the name."""
    return min(5 + len(text) // 300, 15)


def lines_of(row: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The values of the concordance page for a row of `top`."""
    if "relation" in options:
        return {"q": row["word"], "near": row["collocate"], "relation": options["relation"]}
    if "window" in options:
        first, _, second = row["ngram"].partition(" ")
        return {"q": first, "near": second, "left": 0, "right": options["window"]}
    return {"q": row["ngram"]}
