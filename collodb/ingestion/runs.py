"""From the options of `add` and `ingest` to passes over their input."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from collodb.derived.workers import Workers
from collodb.errors import UsageError
from collodb.ingestion.arrivals import arrive
from collodb.ingestion.feed import Misguessed, Outranked, Overtaken
from collodb.ingestion.files import Files, Paths, Reader, read_here
from collodb.ingestion.identity import Rules
from collodb.ingestion.job import Ingest, Target, begin
from collodb.ingestion.summary import Summary, reporting
from collodb.ingestion.watch import watch
from collodb.sources.batch import ReadOptions
from collodb.storage.settings import Settings

URL_VARIABLE = "COLLODB_FROM"

_REPLACING = ("replace", "sync", "watch", "cursor")
_RETRIES = 5


class Options(dict[str, Any]):
    """The options that were given. Any other reads as None."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__((name, value) for name, value in given.items() if value is not None)

    def __missing__(self, name: str) -> None:
        return None

    def among(self, kind: Any) -> dict[str, Any]:
        """Those that are fields of a dataclass."""
        return {field.name: self[field.name] for field in fields(kind) if field.name in self}


def add(path: Path, wait: float, documents: object, given: Mapping[str, Any]) -> Summary:
    from collodb.sources.objects import read_objects

    with _running(path, wait, Options(given)) as run, run.begin(run.target) as job:
        if run.options["sync"]:
            job.feed.sync.name("python")
        batches = read_objects(documents, run.reading(job))
        job.run(arrive(batches, job.settings.keep_markup))
    return run.target.summary


def ingest(path: Path, wait: float, paths: list[str], given: Mapping[str, Any]) -> Summary:
    options = Options(given)
    _check(paths, options)
    with _running(path, wait, options) as run:
        step = run.query if options["sql"] else run.stdin if "-" in paths else run.files
        if not options["watch"]:
            step(run.target, paths)
        else:
            heed = options["watch"] if callable(options["watch"]) else bool
            watch(run.target, paths, run.read_options, bool(options["sync"]), step, heed)
    return run.target.summary


def _check(paths: list[str], options: Options) -> None:
    if options["sql"]:
        if paths or options["scheduler"]:
            raise UsageError("Ingest a database by itself: without paths or --scheduler.")
        options["from_"] = options["from_"] or os.environ.get(URL_VARIABLE)
        if not options["from_"]:
            raise UsageError(f"--sql needs a database: give --from URL, or set {URL_VARIABLE}.")
    elif options["from_"] or options["cursor"]:
        raise UsageError('--from and --cursor need a query, as in --sql "select * from articles".')
    elif not paths:
        raise UsageError("Name a file, folder or glob to ingest, - for stdin, or give --sql.")
    if "-" in paths and (len(paths) > 1 or options["sync"] or options["scheduler"]):
        raise UsageError("Ingest stdin by itself: without paths, --sync or --scheduler.")
    if options["watch"] and ("-" in paths or options["dry_run"]):
        raise UsageError("--watch needs files, folders or a database, and no --dry-run.")


@contextmanager
def _running(path: Path, wait: float, options: Options) -> Iterator["Run"]:
    if options["commit_every"] is not None and not options["commit_every"] > 0:
        raise UsageError("--commit-every must be more than 0.")
    target = Target(path, wait, Summary(dry_run=bool(options["dry_run"])), **options.among(Target))
    with reporting(target.summary), ExitStack() as stack:
        if options["publish"] and not options["dry_run"]:
            from collodb.storage.backup import Publisher

            publisher = stack.enter_context(Publisher(path, Path(options["publish"]), wait))
            publisher.notify()
            target = replace(target, on_commit=publisher.notify)
        yield Run(target, options)


@dataclass(frozen=True)
class Run:
    target: Target
    options: Options

    @property
    def rules(self) -> Rules:
        replaces = any(self.options[name] for name in _REPLACING)
        return replace(Rules(**self.options.among(Rules)), replace=replaces)

    def reading(self, job: Ingest) -> ReadOptions:
        options = job.options(self.read_options)
        if options.patching and job.exists and not options.remembered_text_fields:
            # Or a row that patches the document of a file would have a field taken for its text.
            return replace(options, remembered_text_fields=("text",))
        return options

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(
            text_fields=_several(self.options["text_field"]),
            growing=bool(self.options["watch"]),
            patching=self.rules.replace or "delete_field" in self.options,
            **self.options.among(ReadOptions),
        )

    @contextmanager
    def begin(self, target: Target, workers: Workers | None = None) -> Iterator[Ingest]:
        options = self.options
        wishes = options.among(Settings) | {"id_field": None}
        if options["field_type"]:
            from collodb.derived.fields import pins

            wishes["field_types"] = pins(_several(options["field_type"]))
        if options["annotate"] not in (None, "none"):
            from collodb.text.models import located

            wishes["annotate"] = located(options["annotate"])
        workers = workers or Workers(options["threads"], options["memory_limit"])
        with begin(target, workers, self.rules, wishes) as job:
            job.feed.sync.yes = bool(options["yes"])
            yield job

    def stdin(self, target: Target, _: Paths) -> None:
        from collodb.sources.streams import read_stdin

        with self.begin(target) as job:
            job.run(arrive(read_stdin(self.reading(job)), job.settings.keep_markup))

    def query(self, target: Target, _: Paths) -> None:
        from collodb.ingestion.tables import ingest_query
        from collodb.sources.databases import Query  # with SQLAlchemy

        options = self.options
        query = Query(options["from_"], options["sql"], options["cursor"])
        with self.begin(target) as job:
            # A database is never quiet, and some drivers cannot be read from another thread.
            reading = replace(self.reading(job), commit_every=None)
            ingest_query(job, query, reading, bool(options["sync"]), bool(options["reread"]))

    def files(self, target: Target, paths: Paths) -> None:
        summary = target.summary
        if self._pass(target, paths):
            return
        again = Summary()
        try:
            self._pass(replace(target, summary=again), paths)
        finally:
            found = min(again.added + again.replaced, summary.skipped)
            summary.include(Summary(again.added, again.replaced, -found, commit=again.commit))

    def _pass(self, target: Target, paths: Paths) -> bool:
        look_behind, retries, patches = False, 0, frozenset[str]()
        while True:
            try:
                return self._attempt(target, paths, look_behind, patches)
            except Misguessed as reason:
                if reason.source in patches:
                    raise
                patches |= {reason.source}
            except (Outranked, Overtaken) as reason:
                if (retries := retries + 1) > _RETRIES:
                    raise
                look_behind |= isinstance(reason, Outranked) or retries == _RETRIES
            target.summary.restart()

    def _attempt(
        self, target: Target, paths: Paths, look_behind: bool, patches: frozenset[str]
    ) -> bool:
        """False if what has gone leaves room for rows that were skipped."""
        options, workers = self.options, None
        read: Reader = read_here
        if options["scheduler"] is not None:
            from collodb.ingestion.cluster import Cluster

            workers = Cluster(
                options["scheduler"], target.wait, options["threads"], options["memory_limit"]
            )
            read = workers.read
        with self.begin(target, workers) as job:
            reading = replace(self.reading(job), patch_sources=patches)
            visit = Files(job, reading, bool(options["sync"]), bool(options["reread"]), look_behind)
            found = visit.run(paths, read, bool(options["uploaded"]))
        if job.rules.dry_run or any(file.is_stream for file in found.files):
            return True
        has_room = job.rules.dedupe and (target.summary.removed or target.summary.replaced)
        return not (has_room or job.feed.sync.has_reverted)


def _several(values: Any) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values or ())
