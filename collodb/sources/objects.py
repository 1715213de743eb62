"""Batches from Python objects: strings, dicts, token lists, frames and query results."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from collodb.errors import UsageError
from collodb.sources.batch import Batch, ReadOptions
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Reading, Row, read_rows
from collodb.sources.values import as_sentences, plain


def read_objects(documents: object, options: ReadOptions) -> Iterator[Batch]:
    is_frame = _is_a(documents, "polars", "LazyFrame") or _is_table(documents)
    reading = Reading("python", options, "stream", "document", is_frame)
    return reading.guarded(read_rows(_rows(_items(documents)), reading, needs_text=False))


def _is_a(value: object, library: str, *names: str) -> bool:
    """Test a type without importing its library, which may be slow or absent."""
    return any(
        kind.__module__.partition(".")[0] == library and kind.__name__ in names
        for kind in type(value).__mro__
    )


def _is_table(value: object) -> bool:
    """The result of a query has `columns` too, but as a method, and gives rows."""
    has_columns = hasattr(value, "columns") and not callable(value.columns)
    return has_columns or _is_a(value, "pyarrow", "RecordBatchReader")


def _items(documents: Any) -> Iterable[Any]:
    if isinstance(documents, str | Mapping) or _is_record(documents):
        return [documents]
    if _is_a(documents, "pandas", "DataFrame"):
        return _pandas_records(documents)
    if hasattr(documents, "to_delayed"):  # Dask: a frame, column or bag, a partition at a time.
        return (item for part in documents.to_delayed() for item in _items(part.compute()))
    if _is_a(documents, "polars", "LazyFrame"):
        documents = documents.collect()
    if _is_a(documents, "polars", "DataFrame"):
        return documents.iter_rows(named=True)
    if _is_table(documents):
        return _table_records(documents)
    if isinstance(documents, os.PathLike):
        raise UsageError("A path is not a document. To read files, use ingest.")
    if isinstance(documents, bytes | bytearray) or not isinstance(documents, Iterable):
        raise UsageError(
            f"Cannot take documents from {type(documents).__name__}. "
            "Give strings, dicts, lists of tokens, a data frame or the result of a query."
        )
    return documents


def _table_records(table: Any) -> Iterable[Any]:
    """The rows of any other library's table. Looping over one would give its columns."""
    if hasattr(table, "__arrow_c_stream__"):
        from collodb.sources.columnar import stream_records

        return stream_records(table)
    if hasattr(table, "itertuples"):
        return _pandas_records(table)
    raise UsageError(
        f"Cannot take documents from {type(table).__name__}. "
        "Turn it into a pandas, Polars or Arrow table first."
    )


def _pandas_records(frame: Any) -> Iterator[dict[str, Any]]:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if named:
        frame = frame.reset_index(named)
    names = list(frame.columns)
    for values in frame.itertuples(index=False, name=None):
        yield dict(zip(names, values, strict=True))


def _is_record(item: Any) -> bool:
    return hasattr(item, "_asdict") or dataclasses.is_dataclass(item)


def _rows(items: Iterable[Any]) -> Iterator[Row]:
    for number, item in enumerate(items, 1):
        try:
            row = plain(item) if isinstance(item, str | dict) else _row(item)
        except Unreadable as fault:
            row = fault
        yield number, row


def _row(item: Any) -> Any:
    if hasattr(item, "_asdict"):
        return plain(item._asdict())
    if dataclasses.is_dataclass(item):
        return plain({field.name: getattr(item, field.name) for field in dataclasses.fields(item)})
    value = plain(item)
    if value is None:
        return ""
    if isinstance(value, dict) or (isinstance(value, str) and hasattr(item, "as_py")):
        return value
    if isinstance(value, list | tuple):
        return as_sentences(value)
    remedy = "Give a string, a dict or a list of tokens."
    if isinstance(item, os.PathLike):
        remedy = "To read files, use ingest."
    raise Unreadable(f"it is of type {type(item).__name__}. {remedy}")
