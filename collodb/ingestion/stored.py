"""Giving documents back."""

from collections.abc import Sequence

import pyarrow as pa

from collodb.errors import UsageError, no_document
from collodb.query import conditions
from collodb.storage.session import Session


def documents(session: Session, where: str | None, limit: int | None) -> pa.Table:
    """With their number before the limit as `hits` in the schema's metadata."""
    conditions.choose(session, "true" if where is None else where, "chosen")
    rows = session.table("query/documents", limit=limit)
    hits = rows["hits"][0].as_py() if rows else 0
    return rows.drop_columns("hits").replace_schema_metadata({"hits": str(hits)})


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
