"""What the explorer's links ask for: the pattern whose lines a row has counted."""

import re
from collections.abc import Mapping
from typing import Any


def is_pattern(query: str) -> bool:
    return bool(re.search(r'[\[|*"]', query))


def spellings(row: Mapping[str, Any]) -> str:
    """A term in all its forms."""
    forms = [form.split() for form in (row["term"], *(row.get("variants") or ()))]
    if len(forms) == 1 or sum(map(len, forms)) > 40:
        return str(row["term"])
    if all(len(form) == 1 for form in forms):
        return "|".join(word for (word,) in forms)
    return " | ".join(f"({' '.join(map(_exactly, form))})" for form in forms)


def _exactly(word: str) -> str:
    return f'"{word}"' if re.fullmatch(r"[\w'-]+", word) else f'"{word}"%l'


def words(query: str) -> dict[str, Any]:
    """A search's words and quoted phrases, as if they were the forms of one term."""
    found = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\w{3,})', query)]
    return {"term": found[0] if found else "", "variants": found[1:8]}


def lines_of(row: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The values of the concordance page for a row of `top`."""
    if "relation" in options:
        return {"q": row["word"], "near": row["collocate"], "relation": options["relation"]}
    if "window" in options:
        first, _, second = row["ngram"].partition(" ")
        return {"q": first, "near": second, "left": 0, "right": options["window"]}
    return {"q": row["ngram"]}
