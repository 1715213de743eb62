"""Tokenising and counting the stored text again, into a new file. Readers go on meanwhile."""

import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from collodb.derived import blocks, commit, kinds
from collodb.derived.workers import Task, Workers
from collodb.ingestion.resuming import Store
from collodb.storage.copying import copied
from collodb.storage.session import Progress, Session
from collodb.storage.settings import Settings
from collodb.text import models, stored
from collodb.text.encoding import encode
from collodb.text.texts import ANNOTATED, Ints, Texts
from collodb.text.tokenizer import Tokenizer

log = logging.getLogger("collodb")

_TEXT = ("sentences", "words", "wordings", "copies")


class Piece(NamedTuple):
    docs: Ints
    texts: Texts


def rebuild(
    session: Session, workers: Workers, wishes: dict[str, Any], progress: Progress | None = None
) -> None:
    with workers.running(session), session.reserved():
        before = Settings.load(session)
        settings, store = before.changed(**wishes), Store(session.path)
        is_annotating = bool(wishes.get("annotate") and settings.annotate)
        if is_annotating:
            settings = settings.changed(annotate=models.located(wishes["annotate"]))
        # Analyses that are stored stay, so that a change of other settings needs no model.
        pieces = _pieces(session, keep_analyses=settings.annotate == before.annotate)
        if is_annotating:
            counting = settings.keep_case, settings.normalize, settings.language
            tokenizer = Tokenizer(*counting, settings.annotate, workers.width)
            parts = _annotated(workers, pieces, tokenizer, store)
        else:
            parts = encoded(workers, pieces, settings.tokenizer())
        with session.replacing() as draft:
            with copied(session, draft, empty=[*_TEXT, *kinds.tables()]):
                session.execute(
                    "insert into _collodb.words from collodb._collodb.words where id = 0"
                )
            recount(draft, workers, settings, parts, progress, logged=True)
        store.clear()


def recount(
    draft: Path,
    workers: Workers,
    settings: Settings,
    parts: Iterable[tuple[int, commit.Part]],
    progress: Progress | None,
    logged: bool,
) -> None:
    """Give a draft, which has only the rows of its documents, their text and all that follows."""

    def record(lengths: pa.Table) -> None:
        session.run("ingestion/set_lengths", lengths=lengths)

    with (
        Session(draft, 0) as session,
        session.limited(**workers.limits),
        session.holding(write=True),
    ):
        with session.writing():
            settings.save(session)
        total = session.execute("select count(*) from _collodb.documents")[0][0].as_py()
        watched = _watched(parts, total, progress or _Notices())
        for group, is_last in kinds.grouped(watched, workers.text_size):
            with session.writing():
                commit.write(session, workers, group, settings, is_last, record)
        if logged:
            with session.writing():
                commit.finish(session, workers)
        kinds.settle(session, workers)


def encoded(
    workers: Workers, pieces: Iterable[Piece], tokenizer: Tokenizer
) -> Iterator[tuple[int, commit.Part]]:
    """Each piece's size, and a task that encodes it."""
    for docs, texts in pieces:
        yield len(texts.data), commit.Part(workers.submit(encode, texts, tokenizer), docs)


def _pieces(session: Session, keep_analyses: bool) -> Iterator[Piece]:
    vocabulary = session.execute("select id, word from _collodb.words order by id")
    for rows, _ in blocks.rows(session, text=True):
        yield Piece(
            np.unique(rows["doc"].to_numpy()), stored.texts(rows, vocabulary, keep_analyses)
        )


def _annotated(
    workers: Workers, pieces: Iterable[Piece], tokenizer: Tokenizer, store: Store
) -> Iterator[tuple[int, commit.Part]]:
    """As `encoded`, in small tasks whose results are saved."""
    started: deque[tuple[Piece, Path | None, Task]] = deque()

    def finish() -> tuple[int, commit.Part]:
        (docs, texts), unsaved, task = started.popleft()
        if unsaved:
            store.save(unsaved, task.result())
        return len(texts.data), commit.Part(task, docs)

    if store.folder.exists():
        log.warning("Resuming: what the last run annotated is used again.")
    for docs, texts in pieces:
        cuts = np.flatnonzero(np.diff(texts.offsets[:-1] // ANNOTATED)) + 1
        for chosen in np.split(np.arange(len(docs)), cuts):
            piece = Piece(docs[chosen], some := texts.only(chosen))
            path = store.name(some.data, piece.docs.tobytes(), tokenizer.__reduce__()[1])
            if saved := store.load(path):
                started.append((piece, None, workers.keep(saved)))
            else:
                started.append((piece, path, workers.submit(encode, some, tokenizer)))
            if len(started) > 2 * workers.width:
                yield finish()
    while started:
        yield finish()


def _watched(
    parts: Iterable[tuple[int, commit.Part]], total: int, progress: Progress
) -> Iterator[tuple[int, commit.Part]]:
    done = 0
    for size, part in parts:
        yield size, part
        done += len(part.docs)
        progress(done, total)


class _Notices:
    """Progress as a line now and then, for a caller that has no bar."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 5

    def __call__(self, done: int, total: int | None) -> None:
        if time.monotonic() > self.due:
            log.warning("Recounting: %s of %s documents.", f"{done:,}", f"{total:,}")
            self.due = time.monotonic() + 10
