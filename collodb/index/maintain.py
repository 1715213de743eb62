"""The methods that change an index and look after it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from collodb.index.base import Base, PathLike, Words, strings
from collodb.ingestion.summary import Summary

if TYPE_CHECKING:
    import pyarrow as pa


class Options(TypedDict, total=False):
    """What `add` and `ingest` both take. Each is the command's option of the same name."""

    max_n: int | None
    keep_case: bool | None
    normalize: str | None
    language: str | None
    root: PathLike | None
    text_field: str | Sequence[str] | None
    id_field: str | None
    lines: bool
    input_format: str | None
    encoding: str | None
    skip_bad: bool
    replace: bool
    dedupe: bool
    id_prefix: str
    dry_run: bool
    threads: int | None
    memory_limit: str | int | None
    progress: Callable[[int, int | None], None] | None


class Maintaining(Base):
    def add(self, documents: Any, **options: Unpack[Options]) -> Summary:
        """Add strings, dicts, token lists, a data frame, or the rows of a SQLAlchemy result."""
        from collodb.ingestion.request import Request

        return Request(self.path, self.wait, **options).add(documents)

    def ingest(
        self,
        *paths: PathLike | Iterable[PathLike],
        sync: bool = False,
        yes: bool = False,
        watch: bool | Callable[[Summary], object] = False,
        scheduler: Any = None,
        **options: Unpack[Options],
    ) -> Summary:
        """Add files, folders or globs; "-" is stdin.

        `watch` goes on until it is interrupted. If it is a function, it is given each pass's
        summary, and ends the watch by returning True. `scheduler` is a Dask address or `Client`.
        """
        from collodb.ingestion.request import Request

        request = Request(self.path, self.wait, **options)
        request = changed(request, sync=sync, yes=yes, scheduler=scheduler)
        if not watch:
            return request.ingest(strings(paths))
        return request.watch(strings(paths), watch if callable(watch) else lambda _: False)

    def remove(self, *ids: object, where: str | None = None, dry_run: bool = False) -> Summary:
        """Remove documents by id, or those that meet a condition."""
        from collodb.ingestion.removal import remove

        with self._session() as session:
            return remove(session, strings(ids) if ids else None, where, dry_run)

    def merge(
        self,
        *others: PathLike | Iterable[PathLike],
        replace: bool = False,
        id_prefix: str = "",
        dedupe: bool = False,
        dry_run: bool = False,
        threads: int | None = None,
        memory_limit: str | int | None = None,
        progress: Callable[[int, int | None], None] | None = None,
    ) -> Summary:
        """Add the documents of other indexes, without tokenising them again."""
        from collodb.derived.workers import Workers
        from collodb.ingestion.intake import Rules
        from collodb.ingestion.merge import merge

        paths = [Path(other).expanduser().resolve() for other in strings(others)]
        rules = Rules(replace, dedupe, id_prefix, dry_run)
        return merge(
            self.path, paths, self.wait, rules, lambda: Workers(threads, memory_limit), progress
        )

    def rebuild(
        self,
        *,
        max_n: int | None = None,
        keep_case: bool | None = None,
        normalize: str | None = None,
        language: str | None = None,
        threads: int | None = None,
        memory_limit: str | int | None = None,
    ) -> None:
        """Recount the stored documents. Settings that are not given stay as they are."""
        from collodb.derived.workers import Workers
        from collodb.ingestion.rebuild import rebuild

        wishes = {"max_n": max_n, "keep_case": keep_case, "normalize": normalize}
        with self._session() as session:
            rebuild(session, Workers(threads, memory_limit), wishes | {"language": language})

    def compact(self) -> None:
        """Give disk space back, and leave no trace of removed documents' words."""
        from collodb.derived.workers import Workers
        from collodb.ingestion.compaction import compact

        with self._session() as session, (workers := Workers()).running(session):
            compact(session, workers)

    def check(self) -> pa.Table:
        """Recount the stored documents. One row for each difference, so none if all is well."""
        from collodb.ingestion.inspection import check

        with self._session() as session:
            return check(session)

    def info(self, *, where: str | None = None) -> pa.Table:
        """One row: the index's size, its settings and its commits."""
        from collodb.ingestion.inspection import info

        with self._reading(where) as session:
            return info(session)

    def stopwords(
        self,
        *,
        add: Words | None = None,
        replace: Words | None = None,
        language: str | None = None,
        reset: bool = False,
    ) -> pa.Table:
        """The stop words in force, after saving any change to them in the index."""
        from collodb.storage.stopwords import save

        if reset or any(option is not None for option in (add, replace, language)):
            with self._session() as session:
                save(session, add, replace, language, reset)
        with self._reading() as session:
            return session.table("storage/stopwords")
