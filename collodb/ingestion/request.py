"""The options of an ingest, and the way that each kind of input takes."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from collodb.derived.workers import Workers
from collodb.errors import UsageError
from collodb.ingestion import files
from collodb.ingestion.arrivals import arrive
from collodb.ingestion.intake import Rules
from collodb.ingestion.job import Ingest, Progress, begin
from collodb.ingestion.summary import Summary
from collodb.sources.batch import Batch, ReadOptions


@dataclass(frozen=True)
class Request:
    path: Path
    wait: float
    max_n: int | None = None
    keep_case: bool | None = None
    normalize: str | None = None
    language: str | None = None
    root: str | os.PathLike[str] | None = None
    text_field: str | Sequence[str] | None = None
    id_field: str | None = None
    lines: bool = False
    input_format: str | None = None
    encoding: str | None = None
    skip_bad: bool = False
    replace: bool = False
    dedupe: bool = False
    id_prefix: str = ""
    dry_run: bool = False
    threads: int | None = None
    memory_limit: str | int | None = None
    progress: Progress | None = None
    sync: bool = False
    yes: bool = False
    scheduler: Any = None
    growing: bool = False

    def add(self, documents: object) -> Summary:
        from collodb.sources.objects import read_objects

        return self._stream(lambda options: read_objects(documents, options))

    def ingest(self, paths: files.Paths) -> Summary:
        if not paths:
            raise UsageError("Name a file, folder or glob to ingest, or - for stdin.")
        if "-" in paths:
            if len(paths) > 1 or self.sync or self.scheduler:
                raise UsageError("Ingest stdin by itself: without paths, --sync or --scheduler.")
            from collodb.sources.streams import read_stdin

            return self._stream(read_stdin)
        summary = self._files(paths)
        if self.dedupe and summary.duplicates and summary.removed and not self.dry_run:
            # A text may have been skipped for the sake of a copy that has now gone.
            again = self._files(paths)
            summary.include(Summary(again.added, skipped=-again.added, commit=again.commit))
        return summary

    def watch(self, paths: files.Paths, heed: Callable[[Summary], object]) -> Summary:
        from collodb.ingestion.watch import watch

        if not paths or "-" in paths or self.dry_run:
            raise UsageError("--watch needs files or folders, and no --dry-run.")
        request, total = replace(self, growing=True), Summary()
        for summary in watch(self.path, paths, request._options(), self.sync, request.ingest):
            total.include(summary)
            if heed(summary) is True:
                break
        return total

    def _stream(self, read: Callable[[ReadOptions], Iterable[Batch]]) -> Summary:
        with self._begin(Workers(self.threads, self.memory_limit)) as job:
            return job.run(arrive(read(job.options(self._options()))), None, self.progress)

    def _files(self, paths: files.Paths) -> Summary:
        read: files.Reader = files.read_here
        if self.scheduler is None:
            workers = Workers(self.threads, self.memory_limit)
        else:
            from collodb.ingestion.cluster import Cluster

            workers = Cluster(self.scheduler, self.wait, self.threads, self.memory_limit)
            read = workers.read
        with self._begin(workers) as job:
            options = job.options(self._options())
            return files.ingest_files(job, paths, options, self.sync, self.yes, self.progress, read)

    def _begin(self, workers: Workers) -> AbstractContextManager[Ingest]:
        rules = Rules(self.replace or self.sync, self.dedupe, self.id_prefix, self.dry_run)
        names = ("max_n", "keep_case", "normalize", "language", "root")
        wishes = {name: getattr(self, name) for name in names}
        return begin(self.path, self.wait, workers, rules, wishes)

    def _options(self) -> ReadOptions:
        fields = self.text_field or ()
        return ReadOptions(
            text_fields=(fields,) if isinstance(fields, str) else tuple(fields),
            id_field=self.id_field,
            lines=self.lines,
            input_format=self.input_format,
            encoding=self.encoding,
            skip_bad=self.skip_bad,
            growing=self.growing,
        )
