"""Ranking any rows that have a 2×2 table, with the columns that `top` shows."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from collodb.analysis import measures
from collodb.errors import UsageError
from collodb.storage import statements
from collodb.storage.session import Session


def best(
    session: Session, tables: str, kept: Sequence[str], measure: str, limit: int, /, **values: Any
) -> pa.Table:
    """The best rows of sql/TABLES.sql, each with the `statistic` that ranks it.

    Ties break by the first of the columns `kept`.
    """
    counted = ["doc_freq"] if measure == "doc_freq" else []
    parts = {
        "tables": statements.text(tables, with_docs=str(bool(counted))),
        "kept": ", ".join([*kept, *counted]),
        "text": kept[0],
        "statistic": measures.statistic(measure),
        "columns": measures.columns(measure),
    }
    return session.table("analysis/best", parts, limit=measures.row_limit(limit), **values)


def require_floor(min_freq: int) -> None:
    if min_freq < 1:
        raise UsageError("--min-freq must be 1 or more.")
