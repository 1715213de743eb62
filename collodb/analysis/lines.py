"""Cutting a hit and its contexts out of the text as it was written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.query import texts
from collodb.storage.session import Session
from collodb.text import stored
from collodb.text.texts import Ints

SIDES = ("left", "node", "right")


def cut(session: Session, hits: pa.Table, left: int, right: int, crosses: bool) -> pa.Table:
    """The three SIDES of each hit.

    A context reaches further where that shows the word at a hit's `partner`. If it `crosses`, it
    goes on into the next sentences.
    """
    if not len(hits):
        return pa.schema(dict.fromkeys(SIDES, pa.string())).empty_table()
    doc, sentence, position, n, partner = (
        hits[name].to_numpy() for name in ("doc", "sentence", "position", "n", "partner")
    )
    sought = doc << 31 | sentence
    near = np.arange(-left, right + 1) if crosses else np.zeros(1, int)
    wanted = np.unique((sought[:, None] + near)[sentence[:, None] + near >= 0])
    rows = texts.sentences(session, pa.table({"doc": wanted >> 31, "sentence": wanted % (1 << 31)}))
    keys = rows["doc"].to_numpy() << 31 | rows["sentence"].to_numpy()
    row = keys.searchsorted(sought)

    # The sentences lie end to end. They start at `edges` in bytes, and at `bounds` in words.
    data = b"".join(rows["text"].cast(pa.binary()).to_pylist())
    edges, entries = (
        np.append(0, measure(rows[name]).to_numpy().cumsum())
        for measure, name in ((pc.binary_length, "text"), (pc.list_value_length, "words"))
    )
    words = np.flatnonzero(pc.list_flatten(rows["words"]).to_numpy())
    bounds = words.searchsorted(entries)
    origins = np.repeat(edges[:-1], np.diff(bounds))
    starts, stops = (bytes_[words] + origins for bytes_ in stored.spans(rows))
    first, beyond, other = (bounds[row] + nth - 1 for nth in (position, position + n, partner))

    # A context that reaches the edge of its stretch of text takes the punctuation there too.
    breaks = np.flatnonzero(np.diff(keys, prepend=-2, append=-2) != 1)
    stretch = breaks.searchsorted(row, "right")
    low, high = (breaks[stretch - 1], breaks[stretch]) if crosses else (row, row + 1)
    opening, closing = np.minimum(first - left, other), np.maximum(beyond + right, other + 1)
    marks = [
        np.where(opening > bounds[low], starts.take(opening, mode="clip"), edges[low]),
        starts[first],
        stops[beyond - 1],
        np.where(closing < bounds[high], stops.take(closing - 1, mode="clip"), edges[high]),
    ]
    columns = {name: _pieces(data, *marks[nth : nth + 2]) for nth, name in enumerate(SIDES)}
    return pa.table(columns)


def _pieces(data: bytes, starts: Ints, stops: Ints) -> pa.Array:
    pieces = (data[a:b].decode() for a, b in zip(starts.tolist(), stops.tolist(), strict=True))
    return pa.array([" ".join(piece.split()) for piece in pieces], pa.string())
