"""The operations that look after an index."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from collodb.index.base import Base, PathLike, Words, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    Annotate,
    DistinctSentences,
    KeepCase,
    KeepMarkup,
    Language,
    MaxN,
    MemoryLimit,
    Normalize,
    Threads,
    Where,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from collodb.storage.backup import Backup

Progress = Callable[[int, int | None], None]


class Upkeep(Base):
    @operation("upkeep", "news.duckdb", sideways=True)
    def info(self, *, where: Where = None) -> pa.Table:
        """Show the index's size, settings and commits."""
        from collodb.ingestion.inspection import info

        with self._reading(where) as session:
            return info(session)

    @operation("upkeep", "news.duckdb --limit 3")
    def fields(
        self,
        *,
        where: Where = None,
        limit: Annotated[int, Option("How many values of each field; 0 for all.", least=0)] = 5,
        field_type: Annotated[
            Sequence[str] | str | None,
            Option("Pin a field's type, as in date=date-dmy.", "NAME=TYPE", writes=True),
        ] = None,
    ) -> pa.Table:
        """List the metadata fields, with their types, ranges and commonest values."""
        from collodb.query import fields, overview

        with self._session() as session:
            if field_type:
                fields.pin(session, strings([field_type]))
            with session.reading():
                return overview.describe(session, where, limit)

    @operation("upkeep", "news.duckdb --add boilerplate.txt")
    def stopwords(
        self,
        *,
        add: Annotated[
            Words | None, Option("Save this file's words too.", "FILE", writes=True)
        ] = None,
        replace: Annotated[
            Words | None, Option("Save this file's words instead.", "FILE", writes=True)
        ] = None,
        language: Annotated[
            str | None, Option("Pin the language, as in en or fr; auto unpins it.", writes=True)
        ] = None,
        reset: Annotated[bool, Option("Forget the saved words.", writes=True)] = False,
    ) -> pa.Table:
        """List the stop words, or save your own."""
        from collodb.storage.stopwords import save

        if reset or any(option is not None for option in (add, replace, language)):
            with self._session() as session:
                save(session, add, replace, language, reset)
        with self._reading() as session:
            return session.execute("from stopwords order by word")

    @operation(
        "upkeep",
        "news.duckdb --max-n 4",
        writes=True,
        only="cli",
        busy="Rebuilding",
        done="Rebuilt.",
    )
    def rebuild(
        self,
        *,
        max_n: MaxN = None,
        keep_case: KeepCase = None,
        normalize: Normalize = None,
        language: Language = None,
        distinct_sentences: DistinctSentences = None,
        annotate: Annotate = None,
        threads: Threads = None,
        memory_limit: MemoryLimit = None,
        scheduler: Annotated[Any, Option("Count on a Dask cluster.", "ADDRESS", local=True)] = None,
        progress: Progress | None = None,
    ) -> None:
        """Recount the stored documents with other settings.

        Settings that are not given stay as they are.
        """
        from collodb.derived.workers import Workers
        from collodb.ingestion.rebuild import rebuild

        wishes: dict[str, Any] = {"max_n": max_n, "keep_case": keep_case, "normalize": normalize}
        wishes |= {"language": language, "distinct_sentences": distinct_sentences}
        if scheduler is None:
            workers = Workers(threads, memory_limit)
        else:
            from collodb.ingestion.cluster import Cluster

            workers = Cluster(scheduler, self.wait, threads, memory_limit)
        with self._session() as session:
            rebuild(session, workers, wishes | {"annotate": annotate}, progress)

    @operation(
        "upkeep",
        "news.duckdb",
        writes=True,
        only="cli",
        busy="Compacting",
        done="Compacted to {megabytes:,.1f} MB.",
    )
    def compact(self) -> None:
        """Give disk space back, and erase what was removed."""
        from collodb.derived.workers import Workers
        from collodb.ingestion.compaction import compact

        with self._session() as session, (workers := Workers()).running(session):
            compact(session, workers)

    @operation("upkeep", "news.duckdb copy.duckdb", only="cli", busy="Copying")
    def backup(
        self, file: Annotated[PathLike, Argument("The copy to write or refresh.", "FILE")]
    ) -> Backup:
        """Write a consistent copy of the index, even during an ingest."""
        from collodb.storage.backup import backup

        return backup(self.path, Path(file), self.wait)

    @operation(
        "upkeep",
        "news.duckdb",
        writes=True,
        only="cli",
        busy="Upgrading",
        done="The index has the current format.",
    )
    def upgrade(self, *, keep_markup: KeepMarkup = None, progress: Progress | None = None) -> None:
        """Bring an index from an earlier release to the current format."""
        from collodb.ingestion.upgrade import upgrade

        with self._session() as session:
            upgrade(session, bool(keep_markup), progress)

    @operation(
        "upkeep", "news.duckdb", only="cli", busy="Checking", done="The counts equal a recount."
    )
    def check(self) -> pa.Table:
        """Recount the stored documents, and compare.

        There is one row for each difference, so none if all is well.
        """
        from collodb.ingestion.inspection import check

        with self._session() as session:
            return check(session)
