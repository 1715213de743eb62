"""Phrases as synonym rules for Lucene's standard tokenizer, followed by lower-casing.

Lucene analyses both sides of a rule. So the left side must be spelt as the text is, and the
joined form must come through the tokenizer as one token.
"""

from collections.abc import Iterable, Iterator

import regex

MAX_TOKEN = 255
"""Characters after which the standard tokenizer cuts a token."""

# The tokenizer cuts these scripts at each character or run, whatever joins them.
_UNJOINABLE = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー"
_PART = rf"[[\p{{L}}\p{{Nd}}]--[{_UNJOINABLE}]][[\p{{L}}\p{{Nd}}\p{{M}}\u200c]--[{_UNJOINABLE}]]*+"
# It drops other signs, so that a rule for "c++ developer" would fire on "c developer".
_WORD = regex.compile(rf"{_PART}(?:[-'.,&·:*_׳״\"]++{_PART})*+[.'׳]?", regex.V1)
_GAP = regex.compile(r"(?!(?<=\p{L})'\p{L}|(?<=\d)\.\d)[^\p{L}\p{M}\d\u200c]+")


def rules(spellings: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A rule for each (spelling, phrase) that can have one. It keeps the words searchable."""
    seen = set()
    for spelling, phrase in spellings:
        written, joined = spelling.lower(), _GAP.sub("_", phrase.lower()).strip("_")
        is_safe = all(map(_WORD.fullmatch, written.split())) and len(joined) <= MAX_TOKEN
        if is_safe and written not in seen:
            seen.add(written)
            escaped = written.replace(",", "\\,")
            forms = ", ".join(dict.fromkeys([escaped, escaped.replace("'", "’")]))
            yield f"{forms} => {forms}, {joined}"
