"""The operations that change which documents an index holds, and give their text back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, Unpack

from collodb.index.base import Base, PathLike, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    Annotate,
    DistinctSentences,
    KeepCase,
    KeepMarkup,
    Language,
    Limit,
    MaxN,
    MemoryLimit,
    Normalize,
    Threads,
    Where,
)
from collodb.ingestion.summary import Summary

if TYPE_CHECKING:
    import pyarrow as pa

DryRun = Annotated[bool, Option("Say what would happen, and change nothing.")]
Ids = Annotated[object, Argument("The ids of the documents.", "ID...")]


class MergeOptions(TypedDict, total=False):
    replace: Annotated[bool, Option("Update changed documents; the last version of an id wins.")]
    dedupe: Annotated[bool, Option("Skip texts that are held under another id.")]
    id_prefix: Annotated[str, Option("Put this before every id.")]
    dry_run: DryRun
    threads: Threads
    memory_limit: MemoryLimit
    progress: Callable[[int, int | None], None] | None


class AddOptions(MergeOptions, total=False):
    sync: Annotated[bool, Option("Also update, and remove what has gone.", local=True)]
    yes: Annotated[bool, Option("Let --sync remove over half of a source.", local=True)]
    delete_field: Annotated[
        str | None, Option("A row in which this field is true removes its id.", "NAME")
    ]
    text_field: Annotated[
        str | Sequence[str] | None, Option("A field with text; repeatable.", "NAME")
    ]
    id_field: Annotated[str | None, Option("The field with the id.", "NAME")]
    field_type: Annotated[
        str | Sequence[str] | None, Option("Pin the type of a field; repeatable.", "NAME=TYPE")
    ]
    lines: Annotated[bool, Option("Take each line of a text as a document.")]
    input_format: Annotated[str | None, Option("The format, whatever the suffix.")]
    encoding: Annotated[str | None, Option("The encoding, if it is not UTF-8.")]
    skip_bad: Annotated[bool, Option("Report bad rows and go on.")]
    root: Annotated[PathLike | None, Option("The folder that file ids are relative to.")]
    max_n: MaxN
    keep_case: KeepCase
    normalize: Normalize
    language: Language
    keep_markup: KeepMarkup
    distinct_sentences: DistinctSentences
    annotate: Annotate
    publish: Annotated[
        PathLike | None, Option("Keep a copy of the index here, for other programs.", "FILE")
    ]


class IngestOptions(AddOptions, total=False):
    watch: Annotated[bool | Callable[[Summary], object], Option("Keep ingesting what changes.")]
    commit_every: Annotated[
        float | None, Option("How often to commit from a pipe or a watch.", "SECONDS")
    ]
    reread: Annotated[bool, Option("Read every source from its start, changed or not.")]
    from_: Annotated[
        str | None,
        Option("A database to read.  [default: $COLLODB_FROM]", "URL", flags=("--from",)),
    ]
    sql: Annotated[str | None, Option("The query that gives that database's documents.", "QUERY")]
    cursor: Annotated[
        str | None, Option("Fetch only the rows in which this column has moved on.", "COLUMN")
    ]
    scheduler: Annotated[Any, Option("Count on a Dask cluster.", "ADDRESS", local=True)]
    uploaded: bool
    """The one path is a passing folder: ids are relative to it, and no sync concerns its files."""


class Maintaining(Base):
    @operation("documents", "", writes=True, only="http")
    def add(
        self,
        documents: Annotated[
            Any, Argument("Texts, or objects with a text, an id and other fields.", "DOCUMENTS")
        ],
        **options: Unpack[AddOptions],
    ) -> Summary:
        """Add documents, creating the index if need be.

        They are strings, dicts, token lists, a data frame, or the rows of a SQLAlchemy result.
        `sync` removes the other documents that came from `add`, under the same `id_prefix`.
        """
        from collodb.ingestion.runs import add

        return add(self.path, self.wait, documents, options)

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
            Argument("Files, folders or globs; - for stdin.", "[PATH]..."),
        ],
        **options: Unpack[IngestOptions],
    ) -> Summary:
        """Add documents from files or a database, creating the index if need be.

        `watch` goes on until it is interrupted. If it is a function, it is given each pass's
        summary, and ends the watch by returning True. `scheduler` is a Dask address or `Client`.
        """
        from collodb.ingestion.runs import ingest

        return ingest(self.path, self.wait, strings(paths), options)

    @operation("documents", 'news.duckdb --where "year = 2024"', hide=("source",))
    def documents(self, *, where: Where = None, limit: Limit = 20) -> pa.Table:
        """List the documents, the latest first."""
        from collodb.ingestion.stored import documents

        with self._reading() as session:
            return documents(session, where, limit or None)

    @operation("documents", "news.duckdb d7", prose="text")
    def show(self, *ids: Ids) -> pa.Table:
        """Give back the text of documents."""
        from collodb.ingestion.stored import show

        with self._reading() as session:
            return show(session, strings(ids))

    @operation("documents", 'news.duckdb --where "year < 2000"', writes=True, busy="Removing")
    def remove(
        self,
        *ids: Annotated[object, Argument("The ids of the documents.", "[ID]...")],
        where: Where = None,
        forget: Annotated[bool, Option("Erase the ids, and keep them out of ingests.")] = False,
        missing_ok: Annotated[bool, Option("Skip ids that the index never held.")] = False,
        dry_run: DryRun = False,
    ) -> Summary:
        """Remove documents and their counts."""
        from collodb.ingestion.removal import remove

        named = strings(ids) if ids else None
        return remove(self.path, self.wait, named, where, forget, missing_ok, dry_run)

    @operation("documents", "news.duckdb d7", writes=True, done="The next ingest may add them.")
    def unforget(self, *ids: Ids) -> None:
        """Let forgotten documents be ingested again."""
        from collodb.ingestion.removal import unforget

        with self._session() as session:
            unforget(session, strings(ids))

    @operation("documents", "all.duckdb shards/*.duckdb", writes=True, only="cli", busy="Merging")
    def merge(
        self,
        *others: Annotated[
            PathLike | Iterable[PathLike], Argument("The indexes to add.", "OTHER...")
        ],
        **options: Unpack[MergeOptions],
    ) -> Summary:
        """Add the documents of other indexes, without tokenising them again."""
        from collodb.ingestion.merge import merge

        paths = [Path(other).expanduser().resolve() for other in strings(others)]
        return merge(self.path, self.wait, paths, options)
