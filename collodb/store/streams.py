"""Reading the stored documents back, in blocks of whole documents."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from collodb.store.counting import Stream
from collodb.store.session import Session

if TYPE_CHECKING:
    from collodb.text.encoding import Texts

BLOCK = 1_300_000
"""Tokens in a block."""

BYTES_PER_TOKEN = 6
"""About what a token weighs as text."""


def blocks(
    session: Session, documents: str = "_collodb.documents", text: bool = False
) -> Iterator[pa.Table]:
    """Rows of `_collodb.sentences`, in order, for the `doc`s of a relation that has `tokens`."""
    parts = {"documents": documents, "text": ", text" if text else ""}
    for bounds in session.rows("store/blocks", parts, size=BLOCK):
        yield session.table("store/block", parts, **bounds)


def stream(block: pa.Table) -> Stream:
    words, forms = block["words"].combine_chunks(), block["forms"].combine_chunks()
    return Stream(
        words=words.flatten().to_numpy(),
        forms=None if forms.null_count else forms.flatten().to_numpy(),
        offsets=words.offsets.to_numpy(),
        documents=block["doc"].to_numpy(),
    )


def weight(block: pa.Table) -> int:
    """About how many bytes of text the block stands for."""
    return sum(len(chunk.values) for chunk in block["words"].chunks) * BYTES_PER_TOKEN


def texts(block: pa.Table) -> "Texts":
    """The documents' text, from a block that was read with it."""
    from collodb.text.encoding import Texts

    sentences = block["text"].combine_chunks()
    edges = np.frombuffer(sentences.buffers()[1], np.int32, len(sentences) + 1)
    first = np.unique(block["doc"].to_numpy(), return_index=True)[1]
    return Texts(sentences.buffers()[2][: edges[-1]].to_pybytes(), edges[[*first, -1]])
