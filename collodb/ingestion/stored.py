"""Giving documents back."""

from collections.abc import Sequence

import pyarrow as pa

from collodb.errors import UsageError, no_document
from collodb.storage.session import Session


def show(session: Session, ids: Sequence[str]) -> pa.Table:
    if not ids:
        raise UsageError("Give the id of a document. `collodb documents` lists them.")
    rows = session.table("ingestion/show", ids=list(ids))
    places = {doc_id: place for place, doc_id in enumerate(rows["doc_id"].to_pylist())}
    if unknown := [doc_id for doc_id in ids if doc_id not in places]:
        raise no_document(unknown)
    return rows.take([places[doc_id] for doc_id in ids])


def gather_texts(session: Session) -> str:
    """Name a table with the rows of `texts`. The view holds all text in memory, but this spills."""
    columns = "doc_id varchar, text varchar, metadata json"
    session.execute(f"create or replace temp table gathered_texts ({columns})")
    for bounds in session.rows("ingestion/text_ranges"):
        session.run("ingestion/gather_texts", **bounds)
    return "temp.gathered_texts"
