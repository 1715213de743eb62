"""The errors that collodb expects. Each message gives the cause and the remedy."""

import importlib
import re
from collections.abc import Sequence
from types import ModuleType


class CollodbError(Exception):
    """Base of every expected error."""


class UsageError(CollodbError, ValueError):
    """An argument that cannot work, whatever the data."""


class SourceError(CollodbError):
    """Input that cannot be read as documents."""


class ConflictError(CollodbError):
    """Documents or settings that contradict those in the index."""


class StorageError(CollodbError):
    """A file that is missing, is no index, or cannot be written."""


class LockError(StorageError):
    """Another user held the index for longer than we would wait."""


class QueryError(CollodbError):
    """SQL that DuckDB or collodb refused."""


class LimitError(QueryError):
    """Work that passed a server's limit on time, rows or memory, or was cancelled."""


class NotFoundError(QueryError):
    """An id that no document in the index has."""


def no_document(ids: Sequence[str], remedy: str = "") -> NotFoundError:
    return NotFoundError(
        f"The index has no document {listing(ids)}. {remedy + ' ' if remedy else ''}"
        "`collodb documents` lists the ids."
    )


def listing(ids: Sequence[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + (", ..." if len(ids) > 5 else "")


def require_unicode(typed: str) -> None:
    if re.search("[\ud800-\udfff]", typed):
        raise UsageError(f"{typed!r} is not valid Unicode. Check the encoding of the terminal.")


def require(module: str, extra: str) -> ModuleType:
    """Import a module that an extra provides, or name the install command."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise CollodbError(
            f'This needs the "{extra}" extra, which provides {error.name}. '
            f'In the collodb checkout, run: pip install ".[{extra}]"'
        ) from error
