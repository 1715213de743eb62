"""`keyphrases`: the best index terms of stored documents, or of new text."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived.blocks import whole
from collodb.errors import no_document
from collodb.storage.session import Session
from collodb.terms import corpus, passages, spelling

if TYPE_CHECKING:
    from collodb.terms.embedding import Encoder

LIMIT = 10

_COLUMNS = pa.schema(
    {
        "doc": pa.int64(),
        "term": pa.string(),
        "freq": pa.int64(),
        "weight": pa.float64(),
        "written": pa.string(),
        "variants": pa.list_(pa.string()),
        "concept": pa.string(),
    }
)


def of_documents(
    session: Session,
    ids: Sequence[str] | None,
    min_freq: int,
    limit: int | None,
    encoder: "Encoder | None" = None,
) -> pa.Table:
    """The terms of the documents named, or of all. A `concept` is the same in each document."""
    session.execute(
        "create or replace temp table term_documents as select doc, doc_id from _collodb.documents"
        + ("" if ids is None else " semi join wanted using (doc_id)"),
        wanted=pa.table({"doc_id": pa.array(ids or [], pa.string())}),
    )
    found = session.execute("from term_documents")
    if ids and (missing := sorted(set(ids) - set(found["doc_id"].to_pylist()))):
        raise no_document(missing, "For new text, use --text.")
    known = corpus.load(session)
    batches = passages.stored(session, known, "term_documents")
    rows = _best(session, known, batches, min_freq, limit, encoder)
    named = found["doc_id"].take(pc.index_in(rows["doc"], found["doc"].combine_chunks()))
    return rows.set_column(0, "doc_id", named).sort_by("doc_id")


def of_texts(
    session: Session,
    texts: Sequence[str],
    min_freq: int,
    limit: int | None,
    encoder: "Encoder | None" = None,
) -> pa.Table:
    """The terms of texts that are not in the corpus. Each one's `doc_id` is its number, from 1."""
    known = corpus.load(session)
    rows = _best(session, known, passages.new(session, known, texts), min_freq, limit, encoder)
    return rows.set_column(0, "doc_id", pc.add(rows["doc"], 1).cast(pa.string()))


def _best(
    session: Session,
    known: corpus.Corpus,
    batches: Iterable[passages.Passages],
    min_freq: int,
    limit: int | None,
    encoder: "Encoder | None",
) -> pa.Table:
    parts = [_COLUMNS.empty_table()]
    for batch in batches:
        batch.load(session)
        rows = session.table(
            "terms/keyphrases",
            documents=known.documents,
            floor=known.count_floor,
            lowest=known.count_floor if min_freq == 1 else min(known.count_floor, min_freq),
            min_freq=min_freq,
            limit=encoder.pool(limit) if encoder else limit,
        )
        nested = whole(rows["places"])
        places = pa.Table.from_struct_array(nested.flatten())
        places = places.append_column("row", pc.list_parent_indices(nested))
        rows = spelling.with_written(session, rows.drop_columns("places"), places, batch.fetch)
        rows = rows.cast(_COLUMNS)
        parts.append(encoder.reranked(session, rows, batch, limit) if encoder else rows)
    return pa.concat_tables(parts)
