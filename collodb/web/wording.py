"""Columns and numbers as the explorer says them."""

import math
import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

import orjson

from collodb.export.rows import as_json

MEASURES = {
    "llr": ("Log-likelihood", "How strong the evidence is. Above 10.8, chance is very unlikely."),
    "log_dice": ("logDice", "How typical it is, up to 14. It compares between corpora."),
    "pmi": ("Mutual information", "How many doublings above chance. It favours rare phrases."),
    "npmi": ("Normalised PMI", "0 is chance, and 1 means that the words occur only together."),
    "t_score": ("t-score", "How sure the excess over chance is. It favours frequent phrases."),
    "mi3": ("MI3", "Mutual information, weighted towards frequent phrases."),
    "z_score": ("z-score", "Standard deviations above chance. It favours rare phrases."),
    "chi2": ("Chi-squared", "Pearson's test against chance. It favours rare phrases."),
    "oe_ratio": ("Times chance", "The count, divided by the count that chance would give."),
    "odds_ratio": ("Odds ratio", "How much the first words raise the odds of the last."),
    "dice": ("Dice", "The share of the words' uses that are together, from 0 to 1."),
    "delta_p": ("ΔP forward", "How much the first words predict the last, up to 1."),
    "delta_p_back": ("ΔP backward", "How much the last word predicts the first, up to 1."),
    "freq": ("Count", "How often it occurs."),
    "doc_freq": ("Documents", "How many documents it occurs in."),
}
_COLUMNS = MEASURES | {
    "ngram": ("Phrase", ""),
    "doc_id": ("Document", ""),
    "score": ("Score", "How much it behaves like a term of this corpus."),
    "weight": ("Weight", "How well it stands for the text, against the whole corpus."),
    "c_value": ("C-value", "Its count and length, less its uses inside longer terms."),
    "expected": ("By chance", "The count if the words were independent of each other."),
    "per_million": ("Per million", "Occurrences in a million words."),
    "log_ratio": ("Log ratio", "How many doublings more frequent it is on this side."),
    "mean_offset": ("Position", "Its mean distance in words: before if negative, else after."),
    "dp": ("Dispersion", "0 is spread evenly over the documents, and 1 is confined to a few."),
}
_CONTROLS = {
    "--min-freq": "the least count",
    "--all-words": "“Keep stop words”",
    "--where": "the filter",
    "--near": "“Near the word”",
    "--word": "“With the word”",
    "--pos": "“Parts of speech”",
    "--relation": "“Relation”",
    "--skip-bad": "“Leave out what cannot be read”",
    "--text-field": "“Field with the text”",
    "--id-field": "“Field with the id”",
    "--encoding": "“Encoding”",
    "--lines": "“Each line is a document”",
    "--replace": "“Replace changed rows”",
    "--against": "“Beside”",
    "--window": "“Up to words apart”",
}
_LANGUAGES = {
    "ar": "Arabic", "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian", "pl": "Polish",
    "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish",
    "zh": "Chinese",
}  # fmt: skip


def label(column: str) -> str:
    return _COLUMNS[column][0] if column in _COLUMNS else column.replace("_", " ").capitalize()


def meaning(column: str) -> str:
    return _COLUMNS[column][1] if column in _COLUMNS else ""


def unflagged(message: str) -> str:
    """A command's message, with the names that its options have on the pages."""
    return re.sub(r"--[a-z-]+", lambda flag: _CONTROLS.get(flag[0], flag[0]), message)


def relation(name: str, word: str) -> str:
    """The point of view is the word's: "... of" is "… of peace"."""
    if name.startswith("..."):
        return f"…{name[3:]} {word}"
    return f"{word} {name[:-3]}…" if name.endswith("...") else name


def gap(before: str, after: str) -> str:
    """What stood between two pieces of a concordance line, which come without their spaces."""
    closes = re.match(r"""[.,;:!?)\]’”…/-]|'s\b|["']\B""", after)
    opens = re.search(r"""([(\[‘“/-]|(^|\s)["'])$""", before)
    is_wide = any(unicodedata.east_asian_width(edge) in "WF" for edge in before[-1:] + after[:1])
    return "" if closes or opens or is_wide else " "


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: Any, grouped: bool = True, beside: float = 0) -> str:
    """A cell. Without `grouped`, a year stays 1990. It is as exact as the number `beside` it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) or (isinstance(value, Decimal) and value == int(value)):
        return f"{int(value):,}" if grouped else str(value)
    if isinstance(value, float | Decimal) and math.isfinite(value):
        size = abs(float(value))
        size = max(size, beside) if size >= 10 else size
        return f"{value:,.0f}" if size >= 100 else f"{value:.2f}" if size >= 0.1 else f"{value:.2g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes")
    if isinstance(value, list):
        return ", ".join(figure(item, grouped) for item in value)
    return as_json(value).decode() if isinstance(value, dict) else str(value)


def metadata(document: Mapping[str, Any]) -> dict[str, Any]:
    return dict(orjson.loads(document["metadata"] or "{}"))


def language(code: str) -> str:
    return _LANGUAGES.get(code, code)


def direction(text: str) -> str:
    """That of its first letter."""
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(kinds, "L") == "L" else "rtl"
