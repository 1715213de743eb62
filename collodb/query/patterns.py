"""A phrase that is sought in the stored sentences, in which `*` stands for any one word."""

import logging
import re
from typing import NamedTuple

from collodb.errors import UsageError
from collodb.query import phrases
from collodb.storage.session import Session

ANY = 0
MAX_REACH = 100

_log = logging.getLogger(__name__)


class Pattern(NamedTuple):
    text: str
    ids: list[int]


def read(session: Session, text: str) -> Pattern:
    if re.search(r"\S\*|\*\S", text):
        raise UsageError('* stands for one whole word: put spaces around it, as in "make * of".')
    pieces = [piece.strip() for piece in re.split(r"(\*)", text) if piece.strip()] or [text]
    found = iter(phrases.look_up(session, [piece for piece in pieces if piece != "*"]))
    parts = [phrases.Phrase("*", ["*"], [ANY]) if piece == "*" else next(found) for piece in pieces]
    if not all(key for part in parts for key in part.keys):
        _log.warning("No phrase crosses punctuation, so %r is not found.", text)
    return Pattern(" ".join(part.text for part in parts), [i for part in parts for i in part.ids])


def require_reach(option: str, words: int, least: int = 0) -> None:
    if not least <= words <= MAX_REACH:
        raise UsageError(f"{option} must be from {least} to {MAX_REACH} words, not {words}.")
