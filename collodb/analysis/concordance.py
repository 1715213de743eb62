"""`kwic`: each hit of a phrase between its contexts, as they were written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.analysis import measures
from collodb.query import conditions, patterns, phrases
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text import encoding, given
from collodb.text.texts import Ints, Texts
from collodb.text.tokenizer import Tokenizer

CONTEXTS = {
    "left": "list_reverse(left_words)",
    "right": "right_words",
    "node": "node_words || right_words",
}
"""For each order, the words that decide it."""

BATCH = 50_000
"""Lines cut at a time, which keeps their text within Arrow's 32-bit offsets."""

FEW = 1000
"""Up to this many documents, naming them spares the scan most of the text."""


def kwic(
    session: Session, phrase: str, left: int, right: int, sort: str, limit: int, where: str | None
) -> pa.Table:
    """The lines, with the number of hits before the limit as `hits` in the schema's metadata."""
    patterns.require_reach("--left", left)
    patterns.require_reach("--right", right)
    measures.require_choice("--sort", sort, ("document", *CONTEXTS))
    most = measures.row_limit(limit)
    ids = patterns.read(session, phrase).ids
    if where is not None:
        conditions.choose(session, where, "chosen")
    parts = {"filter": "true" if where is None else "doc in (select doc from temp.chosen)"}
    first_free = [*ids, patterns.ANY].index(patterns.ANY)
    step = {"left": -1, "right": len(ids)}.get(sort, first_free)
    total = session.row("analysis/find_hits", parts, ids=ids, step=step)["hits"]
    if sort == "document":
        hits = session.table("analysis/first_hits", limit=most)
    else:
        # A context that is not shown still sorts by its nearest word.
        reach = {"left": max(left, 1), "right": max(right, 1)}
        hits = session.table(
            "analysis/sorted_hits", {"context": CONTEXTS[sort]}, limit=most, **reach
        )
    # Stemming moves no word, so the slower tokenizer that does it is not needed.
    tokenizer = Tokenizer(Settings.load(session).keep_case, None, None)
    lines = pa.concat_tables(
        _lines(session, hits.slice(start, BATCH), tokenizer, left, len(ids), right)
        for start in range(0, max(len(hits), 1), BATCH)
    )
    return lines.replace_schema_metadata({"hits": str(total)})


def _lines(
    session: Session, hits: pa.Table, tokenizer: Tokenizer, left: int, n: int, right: int
) -> pa.Table:
    columns = dict.fromkeys(("left", "node", "right"), pa.array([], pa.string()))
    if len(hits):
        texts, sentence = _sentences(session, hits)
        places = hits["position"].to_numpy() - 1
        edges = _edges(texts, tokenizer, sentence, places, left, n, right)
        columns = {name: _cut(texts.data, *edges[i : i + 2]) for i, name in enumerate(columns)}
    numbers = {"sentence": pc.add(hits["sentence"], 1), "position": hits["position"]}
    return pa.table({"doc_id": hits["doc_id"], **columns, **numbers})


def _sentences(session: Session, hits: pa.Table) -> tuple[Texts, Ints]:
    """The sentences that hold the hits, and the place of each hit's among them."""
    docs = np.unique(hits["doc"].to_numpy())
    named = f"list_contains([{phrases.id_list(docs)}], doc)" if len(docs) <= FEW else "true"
    found = session.table(
        "analysis/hit_texts", {"filter": named}, wanted=hits.select(["doc", "sentence"])
    )
    stored, sought = (t["doc"].to_numpy() << 31 | t["sentence"].to_numpy() for t in (found, hits))
    texts = Texts.of(found["text"].cast(pa.binary()).to_pylist())
    return texts, stored.searchsorted(sought)


def _edges(
    texts: Texts,
    tokenizer: Tokenizer,
    sentence: Ints,
    places: Ints,
    left: int,
    n: int,
    right: int,
) -> list[Ints]:
    """The bytes at which each line starts, its node starts, its node ends, and it ends."""
    encoded = encoding.encode(texts, tokenizer, spans=True)
    assert encoded.spans is not None
    starts, stops = encoded.spans(np.flatnonzero(encoded.words))
    bounds = starts.searchsorted(texts.offsets)
    first, beyond = bounds[sentence] + places, bounds[sentence] + places + n
    # A context that reaches the edge of its sentence takes the punctuation there too.
    opening = np.where(
        places > left, starts.take(first - left, mode="clip"), texts.offsets[sentence]
    )
    closing = np.where(
        beyond + right < bounds[sentence + 1],
        stops.take(beyond + right - 1, mode="clip"),
        texts.offsets[sentence + 1],
    )
    return [opening, starts[first], stops[beyond - 1], closing]


def _cut(data: bytes, starts: Ints, stops: Ints) -> pa.Array:
    pieces = (data[a:b].decode() for a, b in zip(starts.tolist(), stops.tolist(), strict=True))
    # A ready-made token's notes are recognised whole only with the space that follows them.
    return pa.array([" ".join(given.plain(piece + " ").split()) for piece in pieces], pa.string())
