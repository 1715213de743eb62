"""The operations that change which documents an index holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, Unpack

from collodb.index.base import Base, PathLike, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    KeepCase,
    Language,
    MaxN,
    MemoryLimit,
    Normalize,
    Threads,
    Where,
)
from collodb.ingestion.summary import Summary

if TYPE_CHECKING:
    pass


Replace = Annotated[bool, Option("Update documents whose content has changed.")]
Dedupe = Annotated[bool, Option("Skip texts that are held under another id.")]
IdPrefix = Annotated[str, Option("Put this before every id.")]
DryRun = Annotated[bool, Option("Say what would happen, and change nothing.")]


class Options(TypedDict, total=False):
    """What `add` and `ingest` both take."""

    max_n: MaxN
    keep_case: KeepCase
    normalize: Normalize
    language: Language
    root: Annotated[PathLike | None, Option("The folder that file ids are relative to.")]
    text_field: Annotated[str | Sequence[str] | None, Option("A field with text; repeatable.")]
    id_field: Annotated[str | None, Option("The field with the id.")]
    lines: Annotated[bool, Option("Take each line of a text as a document.")]
    input_format: Annotated[str | None, Option("The format, whatever the suffix.")]
    encoding: Annotated[str | None, Option("The encoding, if it is not UTF-8.")]
    skip_bad: Annotated[bool, Option("Report bad rows and go on.")]
    replace: Replace
    dedupe: Dedupe
    id_prefix: IdPrefix
    dry_run: DryRun
    threads: Threads
    memory_limit: MemoryLimit
    progress: Callable[[int, int | None], None] | None


class Maintaining(Base):
    @operation("documents", "", writes=True, only="http")
    def add(
        self,
        documents: Annotated[
            Any, Argument("Texts, or objects with a text, an id and other fields.", "DOCUMENTS")
        ],
        **options: Unpack[Options],
    ) -> Summary:
        """Add documents, creating the index if need be.

        They are strings, dicts, token lists, a data frame, or the rows of a SQLAlchemy result.
        """
        from collodb.ingestion.request import Request

        return Request(self.path, self.wait, **options).add(documents)

    @operation(
        "documents",
        "news.duckdb articles/ feed.jsonl.gz --text-field title --text-field body",
        writes=True,
        only="cli",
        busy="Ingesting",
    )
    def ingest(
        self,
        *paths: Annotated[
            PathLike | Iterable[PathLike],
            Argument("Files, folders or globs; - for stdin.", "PATH..."),
        ],
        sync: Annotated[bool, Option("Also update, and remove what has gone.")] = False,
        yes: Annotated[bool, Option("Let --sync remove over half of a source.")] = False,
        watch: Annotated[
            bool | Callable[[Summary], object], Option("Keep ingesting as files change.")
        ] = False,
        scheduler: Annotated[Any, Option("Count on a Dask cluster.", "ADDRESS", local=True)] = None,
        **options: Unpack[Options],
    ) -> Summary:
        """Add documents, creating the index if need be.

        `watch` goes on until it is interrupted. If it is a function, it is given each pass's
        summary, and ends the watch by returning True. `scheduler` is a Dask address or `Client`.
        """
        from collodb.ingestion.request import Request

        request = Request(self.path, self.wait, **options)
        request = changed(request, sync=sync, yes=yes, scheduler=scheduler)
        if not watch:
            return request.ingest(strings(paths))
        return request.watch(strings(paths), watch if callable(watch) else lambda _: False)

    @operation("documents", 'news.duckdb --where "year < 2000"', writes=True, busy="Removing")
    def remove(
        self,
        *ids: Annotated[object, Argument("The ids of the documents.", "[ID]...")],
        where: Where = None,
        dry_run: DryRun = False,
    ) -> Summary:
        """Remove documents and their counts."""
        from collodb.ingestion.removal import remove

        with self._session() as session:
            return remove(session, strings(ids) if ids else None, where, dry_run)

    @operation("documents", "all.duckdb shards/*.duckdb", writes=True, only="cli", busy="Merging")
    def merge(
        self,
        *others: Annotated[
            PathLike | Iterable[PathLike], Argument("The indexes to add.", "OTHER...")
        ],
        replace: Replace = False,
        id_prefix: IdPrefix = "",
        dedupe: Dedupe = False,
        dry_run: DryRun = False,
        threads: Threads = None,
        memory_limit: MemoryLimit = None,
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
