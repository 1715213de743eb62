"""What the metadata fields hold, for someone who is about to write a condition."""

from typing import Any

import pyarrow as pa

from collodb.query import conditions
from collodb.query.fields import Field, load
from collodb.storage.session import Session

_SCHEMA = pa.schema(
    {"field": pa.string(), "type": pa.string(), "documents": pa.int64(), "misfits": pa.int64()}
    | {"distinct": pa.int64(), "min": pa.string(), "max": pa.string()}
    | {"values": pa.list_(pa.struct({"value": pa.string(), "documents": pa.int64()}))}
)


def describe(session: Session, where: str | None, limit: int) -> pa.Table:
    """One row a field, and one for the built-in `language` unless a field hides it."""

    def scan() -> pa.Table:
        documents, fields = "_collodb.documents", load(session)
        if where is not None:
            conditions.choose(session, where, documents := "described")
        session.run("derived/field_values", documents=documents)
        if "language" not in fields:
            session.run("query/language_values", documents=documents)
            fields = fields | {"language": Field(["language"], pin="text")}
        rows = [_describe(session, fields[name], limit) for name in sorted(fields)]
        return pa.Table.from_pylist([row for row in rows if row["documents"]], _SCHEMA)

    return session.remembered(("overview", limit), scan) if where is None else scan()


def _describe(session: Session, field: Field, limit: int) -> dict[str, Any]:
    session.execute(
        "create or replace temp table typed_values as "
        f"select {field.typed(session, 'raw')} as value, documents "
        "from (select value as raw, documents from temp.field_values "
        "where value != '' and list_contains($spellings, field))",
        spellings=field.spellings,
    )
    counts = session.row("query/count_values")
    if field.type == "list":
        session.run("query/unnest_values")
    common = session.row("query/common_values", limit=limit or 2**62)
    return {"field": field.name, "type": field.type, **counts, **common}
