"""Tokenising and counting the stored text again, with other settings."""

from typing import Any

import numpy as np
import pyarrow as pa

from collodb.derived import blocks, commit, kinds
from collodb.derived.workers import Workers
from collodb.ingestion import compaction
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text import stored
from collodb.text.encoding import encode
from collodb.text.tokenizer import Tokenizer


def rebuild(session: Session, workers: Workers, wishes: dict[str, Any]) -> None:
    """One transaction, so the index has either the old counts or the new."""

    def record(lengths: pa.Table) -> None:
        session.run("ingestion/set_lengths", lengths=lengths)

    with workers.running(session):
        with session.writing():
            settings = Settings.load(session).changed(**wishes)
            settings.save(session)
            vocabulary = session.table("ingestion/vocabulary")
            kinds.clear(session)
            tokenizer = settings.tokenizer()
            parts = (
                (rows["text"].nbytes, _part(workers, rows, vocabulary, tokenizer))
                for rows, _ in blocks.rows(session, text=True)
            )
            for group, last in kinds.grouped(parts, workers.text_size):
                low, high = int(group[0].docs[0]), int(group[-1].docs[-1])
                session.run("ingestion/clear_sentences", low=low, high=high)
                commit.write(session, workers, group, settings, last, record)
            commit.finish(session, workers)
        compaction.compact(session, workers)


def _part(
    workers: Workers, rows: pa.Table, vocabulary: pa.Table, tokenizer: Tokenizer
) -> commit.Part:
    docs = np.unique(rows["doc"].to_numpy())
    return commit.Part(workers.submit(encode, stored.texts(rows, vocabulary), tokenizer), docs)
