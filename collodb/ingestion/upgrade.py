"""Format 1 to the current one: the revisions change the tables, and the text is counted anew."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from collodb.derived.workers import Workers
from collodb.ingestion.rebuild import Piece, encoded, recount
from collodb.sources.batch import ReadOptions
from collodb.sources.formats import format_of
from collodb.sources.markup import plain_field
from collodb.storage import schema
from collodb.storage.copying import copied
from collodb.storage.session import Progress, Session
from collodb.storage.settings import Settings
from collodb.text import given
from collodb.text.texts import Texts

SIZE = 1_000_000
"""Words in one task."""

_RECOUNTED = ("sentences", "words", "spellings", "base", "recent", "pending")
_WITH_FIELDS = ("jsonl", "json", "csv", "tsv", "parquet", "xlsx")


def upgrade(session: Session, keep_markup: bool = False, progress: Progress | None = None) -> None:
    """Bring the file up to date, with its views."""
    with session.reserved(partial(convert, keep_markup=keep_markup, progress=progress)):
        if not session.has_current_views():
            with session.writing():
                pass


def convert(
    session: Session, draft: Path, keep_markup: bool = False, progress: Progress | None = None
) -> None:
    """Write to `draft` the index that the session is holding as it is stored."""
    with (workers := Workers()).running(session):
        with copied(session, draft, empty=_RECOUNTED):
            schema.upgrade(session.cursor)
            settings = replace(Settings.load(session), keep_markup=keep_markup)
        parts = encoded(workers, _pieces(session, settings), settings.tokenizer())
        recount(draft, workers, settings, parts, progress, logged=False)


def _pieces(session: Session, settings: Settings) -> Iterator[Piece]:
    sizes = session.execute("select doc, tokens from _collodb.documents order by doc")
    ends = np.cumsum(sizes["tokens"].to_numpy() + 1) // SIZE
    for docs in np.split(sizes["doc"].to_numpy(), np.flatnonzero(np.diff(ends)) + 1):
        if not len(docs):
            return
        rows = session.table("ingestion/older_texts", low=int(docs[0]), high=int(docs[-1]))
        texts = []
        for text, source, is_file in zip(*rows.to_pydict().values(), strict=True):
            item = given.from_marked(text := text.removesuffix("\n\n"))
            if isinstance(item, bytes) and not settings.keep_markup and _is_row(source, is_file):
                item = plain_field(text).encode()
            texts.append(item)
        yield Piece(docs, Texts.of(texts))


@lru_cache(1024)
def _is_row(source: str, is_file: bool) -> bool:
    """Whether a text came from a field, where it may hold markup. Format 1 did not record it."""
    kind = format_of(source, ReadOptions())
    return kind in _WITH_FIELDS or (kind is None and not is_file)
