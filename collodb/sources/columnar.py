"""Rows from Arrow data and Parquet files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa

from collodb.sources import limits
from collodb.sources.batch import BATCH_SIZE
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Row

_MAX_ROWS = 1024
"""Rows turned into Python objects at a time."""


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
        for index in range(parquet.num_row_groups) if groups is None else groups:
            group = parquet.metadata.row_group(index)
            limits.check_expansion(stored, group.total_byte_size)
            step = _step(group.num_rows, group.total_byte_size)
            batches = parquet.iter_batches(step, [index], use_threads=False)
            yield from enumerate(arrow_records(batches), first)
            first += group.num_rows
