"""Reading the stored documents back, in blocks of whole documents."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from collodb.derived.counting import Stream
from collodb.storage.session import Session
from collodb.text.texts import Texts

BLOCK = 1_300_000
"""Tokens in a block."""


def blocks(
    session: Session, documents: str = "_collodb.documents", text: bool = False
) -> Iterator[pa.Table]:
    """Rows of `_collodb.sentences`, in order, for the `doc`s of a relation that has `tokens`."""
    parts = {"documents": documents, "text": ", text" if text else ""}
    for bounds in session.rows("derived/blocks", parts, size=BLOCK):
        block = session.table("derived/block", parts, **bounds).combine_chunks()
        # They are stored in order and nearly always arrive so, which spares sorting the text.
        places = block["doc"].to_numpy() << 32 | block["sentence"].to_numpy()
        yield block if (places[1:] > places[:-1]).all() else block.take(places.argsort())


def whole(column: pa.ChunkedArray) -> pa.Array:
    """As one array; `combine_chunks` would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def stream(block: pa.Table) -> Stream:
    words, forms = whole(block["words"]), whole(block["forms"])
    return Stream(
        words=words.flatten().to_numpy(),
        forms=None if forms.null_count else forms.flatten().to_numpy(),
        offsets=words.offsets.to_numpy(),
        documents=block["doc"].to_numpy(),
    )


def texts(block: pa.Table) -> Texts:
    """The documents' text, from a block that was read with it."""
    sentences = whole(block["text"])
    edges = np.frombuffer(sentences.buffers()[1], np.int32, len(sentences) + 1)
    first = np.unique(block["doc"].to_numpy(), return_index=True)[1]
    return Texts(sentences.buffers()[2][: edges[-1]].to_pybytes(), edges[[*first, -1]])
