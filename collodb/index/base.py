"""What all of `Index` shares: its path, and its hold on the file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from collodb.errors import UsageError

if TYPE_CHECKING:
    from collodb.storage.session import Session

PathLike = str | os.PathLike[str]
Words = PathLike | Iterable[str]
"""A file of words, or the words."""


class Base:
    def __init__(self, path: PathLike, wait: float = 60) -> None:
        if wait < 0:
            raise UsageError("--wait must be 0 or more.")
        self.path = Path(path).expanduser().resolve()
        self.wait = wait

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"

    def __enter__(self) -> Self:
        from collodb.storage.database import keep_warm

        keep_warm(self.path, 1)
        return self

    def __exit__(self, *_: object) -> None:
        from collodb.storage.database import keep_warm

        keep_warm(self.path, -1)

    def _session(self) -> Session:
        from collodb.storage.session import Session

        return Session(self.path, self.wait)

    @contextmanager
    def _reading(
        self,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> Iterator[Session]:
        """A session in which the views show the documents that meet `where`."""
        from collodb.query import scope
        from collodb.storage.stopwords import use

        with self._session() as session:
            use(session, stopwords, extra_stopwords)
            with scope.scoped(session, where):
                yield session


def strings(values: Iterable[object]) -> list[str]:
    """Arguments that are each a value or a collection of values, as one list of text."""
    found: list[str] = []
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            found += map(str, value)
        else:
            found.append(str(value))
    return found
