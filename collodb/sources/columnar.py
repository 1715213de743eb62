"""Rows from Arrow data and Parquet files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import msgspec
import pyarrow as pa

from collodb.sources import limits
from collodb.sources.batch import BATCH_SIZE, Token
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Document, Row
from collodb.sources.values import as_id, as_text

_MAX_ROWS = 1024
"""Rows turned into Python objects at a time."""
_EXPORTED = {"doc_id", "text", "metadata", "sentences"}
_EXPORTED |= {"source", "sources", "tokens", "language", "commit"}


def stream_records(table: Any) -> Iterator[dict[str, Any]]:
    return arrow_records(pa.RecordBatchReader.from_stream(table))


def arrow_records(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        schema = pa.schema(field.with_type(_python_type(field.type)) for field in batch.schema)
        if schema != batch.schema:
            columns = zip(batch.columns, schema.types, strict=True)
            arrays = [column.cast(kind, safe=False) for column, kind in columns]
            batch = pa.record_batch(arrays, schema=schema)
        step = _step(batch.num_rows, batch.nbytes)
        for start in range(0, batch.num_rows, step):
            yield from batch.slice(start, step).to_pylist()


def _python_type(kind: pa.DataType) -> pa.DataType:
    """Python's datetime has no nanoseconds, and Arrow would turn to pandas for them."""
    return pa.timestamp("us", kind.tz) if pa.types.is_timestamp(kind) else kind


def _step(rows: int, size: int) -> int:
    return max(1, min(_MAX_ROWS, rows * BATCH_SIZE // max(size, 1)))


@contextmanager
def _parquet(file: IO[bytes]) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    try:
        yield ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).strip().rstrip(".")
        raise Unreadable(f"it cannot be read as Parquet ({cause}). Write it again.") from error


def row_groups(file: IO[bytes]) -> list[tuple[int, int]]:
    """The rows and the uncompressed bytes of each group."""
    with _parquet(file) as parquet:
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        return [(group.num_rows, group.total_byte_size) for group in groups]


def parquet_rows(
    file: IO[bytes], groups: Sequence[int] | None = None, first: int = 1
) -> Iterator[Row]:
    stored = file.seek(0, 2)
    with _parquet(file) as parquet:
        is_export = _is_export(parquet.schema)
        for index in range(parquet.num_row_groups) if groups is None else groups:
            group = parquet.metadata.row_group(index)
            limits.check_expansion(stored, group.total_byte_size)
            step = _step(group.num_rows, group.total_byte_size)
            batches = parquet.iter_batches(step, [index], use_threads=False)
            records = arrow_records(batches)
            yield from enumerate(map(_exported, records) if is_export else records, first)
            first += group.num_rows


def _is_export(schema: Any) -> bool:
    """Whether a file holds the view `texts` of an index."""
    types = {column.path: column.logical_type.type for column in schema}
    names = {path.partition(".")[0] for path in types}
    return types.get("metadata") == "JSON" and {"doc_id", "text"} <= names <= _EXPORTED


def _exported(record: dict[str, Any]) -> Document | Unreadable:
    try:
        metadata = msgspec.json.decode(record["metadata"] or "{}", type=dict)
        tokens = [[Token(**token) for token in own] for own in record.get("sentences") or ()]
        return Document(as_id(record["doc_id"]), tokens or as_text(record["text"]), metadata)
    except TypeError:
        return Unreadable("its sentences are not lists of tokens. Export it again.")
    except (msgspec.DecodeError, RecursionError):
        return Unreadable("its metadata is not a JSON object. Export it again.")
    except Unreadable as fault:
        return fault
