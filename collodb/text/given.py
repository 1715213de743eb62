"""Ready-made tokens, written as text so that they are stored and recounted like any other.

Each token is its form, then its lemma and tag between U+FDD0 marks, then U+FDD1 if no space
followed it. Unicode reserves these noncharacters for a program's own use.
"""

import re
from collections.abc import Iterable

MARK, _GLUE = "\ufdd0", "\ufdd1"
_FIELD = rf"[^{MARK}\x00-\x20]*+"
_NOTES = f"{MARK}{_FIELD}{MARK}{_FIELD}{MARK}"
_UNSAFE = re.compile(f"[\\s\0- {MARK}\u200b]+")
_HIDDEN = re.compile(f"{_NOTES}(?:{_GLUE} )?")

TOKEN = f"{_FIELD}{_NOTES}{_GLUE}?"


def write(sentences: Iterable[Iterable[tuple[str, str, str, bool]]]) -> str:
    """Sentences of (form, lemma, tag, space_after) as one text."""
    return "\n\n".join("".join(_token(*token[:4]) for token in sentence) for sentence in sentences)


def _token(form: str, lemma: str, tag: str, space_after: bool) -> str:
    fields = (_UNSAFE.sub("\u00a0", field).strip() for field in (form, lemma, tag))
    return MARK.join(fields) + MARK + (" " if space_after else _GLUE + " ")


def read(piece: str) -> tuple[str, str, str]:
    """The form, lemma and tag of a piece; the last two are empty unless they were given."""
    if piece.count(MARK) != 3:
        return piece, "", ""
    form, lemma, tag, _ = piece.split(MARK)
    return form, lemma, tag


def plain(text: str) -> str:
    """Stored text as a person should see it."""
    return _HIDDEN.sub("", text)
