"""The user's own stop words, for one query or saved in the index."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from collodb.errors import SourceError
from collodb.storage.session import Session
from collodb.storage.settings import MAX_N, Settings
from collodb.text.spelling import fold

Words = str | os.PathLike[str] | Iterable[str]


def use(session: Session, stopwords: Words | None, extra_stopwords: Words | None) -> None:
    """Change the list for this session alone."""
    for name, words in (("stopwords", stopwords), ("extra_stopwords", extra_stopwords)):
        if words is not None:
            session.execute(f"set variable {name} = $value::varchar[]", value=_read(words))


def save(
    session: Session, add: Words | None, own: Words | None, language: str | None, reset: bool
) -> None:
    with session.writing():
        stored = Settings.load(session)
        wanted = replace(stored, stopwords=None, extra_stopwords=[]) if reset else stored
        wanted = wanted.changed(
            language=language,
            stopwords=None if own is None else _read(own),
            extra_stopwords=sorted({*wanted.extra_stopwords, *_read(add or [])}),
        )
        stored.require_same_counts(wanted, "`collodb rebuild` changes that.")
        wanted.save(session)


def _read(words: Words) -> list[str]:
    """Words, and phrases with single spaces. In a file, a line or a comma ends each."""
    if isinstance(words, str | os.PathLike):
        try:
            text = Path(words).read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise SourceError(
                f"Cannot read stop words from {words}: {error}. Give a UTF-8 file of words."
            ) from error
        words = re.split('[\n\t,;"]', re.sub("#.*", "", text))
    entries = set()
    for parts in ([fold(word) for word in entry.split()] for entry in words):
        # No n-gram is longer, so a longer line can only be meant as a list.
        entries.update([" ".join(parts)] if 0 < len(parts) <= MAX_N else parts)
    return sorted(entries)
