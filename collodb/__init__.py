"""collodb: collocations, terms and keyphrases from an index that follows a corpus."""

from typing import TYPE_CHECKING, Any

from collodb.errors import (
    CollodbError,
    ConflictError,
    LimitError,
    LockError,
    NotFoundError,
    QueryError,
    SourceError,
    StorageError,
    UsageError,
)
from collodb.index import Index
from collodb.ingestion.summary import Summary

if TYPE_CHECKING:
    from collodb.index.engine import create_engine

__all__ = [
    "CollodbError",
    "ConflictError",
    "Index",
    "LimitError",
    "LockError",
    "NotFoundError",
    "QueryError",
    "SourceError",
    "StorageError",
    "Summary",
    "UsageError",
    "create_engine",
]


def __getattr__(name: str) -> Any:
    # SQLAlchemy takes longer to import than most commands take to run.
    if name == "create_engine":
        from collodb.index.engine import create_engine

        return create_engine
    raise AttributeError(f"module 'collodb' has no attribute {name!r}")
