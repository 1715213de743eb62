"""Tokenising and counting the stored text again, with other settings."""

from typing import Any

import numpy as np
import pyarrow as pa

from collodb.derived import commit, streams
from collodb.derived.workers import Workers
from collodb.ingestion import compaction
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.encoding import encode
from collodb.text.tokenizer import Tokenizer


def rebuild(session: Session, workers: Workers, wishes: dict[str, Any]) -> None:
    """One transaction, so the index has either the old counts or the new."""
    with workers.running(session):
        with session.writing():
            settings = Settings.load(session).changed(**wishes)
            settings.save(session)
            session.run("ingestion/clear_counts")
            tokenizer = settings.tokenizer()
            parts = (
                (block["text"].nbytes, _part(workers, block, tokenizer))
                for block in streams.blocks(session, text=True)
            )
            for group, last in commit.grouped(parts, workers.text_size):
                low, high = int(group[0].docs[0]), int(group[-1].docs[-1])
                session.run("ingestion/clear_sentences", low=low, high=high)
                lengths = commit.write(session, workers, group, settings.max_n, last)
                session.run("ingestion/set_lengths", lengths=lengths)
            commit.finish(session)
        compaction.compact(session, workers)


def _part(workers: Workers, block: pa.Table, tokenizer: Tokenizer) -> commit.Part:
    docs = np.unique(block["doc"].to_numpy())
    return commit.Part(workers.submit(encode, streams.texts(block), tokenizer), docs)
