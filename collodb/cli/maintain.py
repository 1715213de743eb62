"""The commands that change an index and look after it."""

import signal
from pathlib import Path
from typing import Annotated, Any, Literal

from collodb.cli.app import Where, argument, command, option, passed_on
from collodb.cli.messages import progress_bar, say
from collodb.errors import CollodbError
from collodb.index import Index
from collodb.ingestion.summary import Summary

MaxN = Annotated[int | None, option("The longest n-gram to count, up to 5.  [new index: 3]")]
KeepCase = Annotated[
    bool | None, option("Count Apple apart from apple.", "--keep-case/--fold-case")
]
Normalize = Annotated[
    Literal["stem", "lemma", "none"] | None, option("Count by stem or lemma; needs --language.")
]
Language = Annotated[str | None, option("Pin the language, as in en or fr; auto unpins it.")]
Replace = Annotated[bool, option("Update documents whose content has changed.", "--replace")]
Dedupe = Annotated[bool, option("Skip texts that are held under another id.", "--dedupe")]
IdPrefix = Annotated[str, option("Put this before every id.")]
DryRun = Annotated[bool, option("Say what would happen, and change nothing.", "--dry-run")]
Threads = Annotated[int | None, option("Threads to use.  [default: all cores]")]
MemoryLimit = Annotated[str | None, option("Memory to stay near.  [default: 2GiB]", metavar="SIZE")]


def _report(summary: Summary) -> None:
    for message in summary.bad:
        say(f"Left out: {message}")
    say(summary)


@command("news.duckdb articles/ feed.jsonl.gz --text-field title --text-field body", rows=False)
def ingest(
    index: Index,
    paths: Annotated[list[str], argument("Files, folders or globs; - for stdin.", "PATH...")],
    max_n: MaxN = None,
    keep_case: KeepCase = None,
    normalize: Normalize = None,
    language: Language = None,
    root: Annotated[Path | None, option("The folder that file ids are relative to.")] = None,
    text_field: Annotated[list[str] | None, option("A field with text; repeatable.")] = None,
    id_field: Annotated[str | None, option("The field with the id.")] = None,
    lines: Annotated[bool, option("Take each line of a text as a document.", "--lines")] = False,
    input_format: Annotated[str | None, option("The format, whatever the suffix.")] = None,
    encoding: Annotated[str | None, option("The encoding, if it is not UTF-8.")] = None,
    skip_bad: Annotated[bool, option("Report bad rows and go on.", "--skip-bad")] = False,
    replace: Replace = False,
    dedupe: Dedupe = False,
    id_prefix: IdPrefix = "",
    sync: Annotated[bool, option("Also update, and remove what has gone.", "--sync")] = False,
    yes: Annotated[bool, option("Let --sync remove over half of a source.", "--yes")] = False,
    watch: Annotated[bool, option("Keep ingesting as files change.", "--watch")] = False,
    dry_run: DryRun = False,
    threads: Threads = None,
    memory_limit: MemoryLimit = None,
    scheduler: Annotated[str | None, option("Count on a Dask cluster.", metavar="ADDRESS")] = None,
) -> None:
    """Add documents, creating the index if need be."""
    options = passed_on(locals(), "paths", "watch")
    if not watch:
        with progress_bar("Ingesting") as progress:
            summary = index.ingest(paths, progress=progress, **options)
        _report(summary)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say("Watching for changes. Ctrl-C stops.")
    try:
        index.ingest(paths, watch=_report, **options)
    except KeyboardInterrupt:
        say("Stopped watching.")


@command('news.duckdb --where "year < 2000"', rows=False)
def remove(
    index: Index,
    ids: Annotated[list[str] | None, argument("The ids of the documents.", "[ID]...")] = None,
    where: Where = None,
    dry_run: DryRun = False,
) -> None:
    """Remove documents and their counts."""
    with progress_bar("Removing"):
        summary = index.remove(*ids or [], where=where, dry_run=dry_run)
    _report(summary)


@command("all.duckdb shards/*.duckdb", rows=False)
def merge(
    index: Index,
    others: Annotated[list[Path], argument("The indexes to add.", "OTHER...")],
    replace: Replace = False,
    id_prefix: IdPrefix = "",
    dedupe: Dedupe = False,
    dry_run: DryRun = False,
    threads: Threads = None,
    memory_limit: MemoryLimit = None,
) -> None:
    """Add the documents of other indexes."""
    options = passed_on(locals(), "others")
    with progress_bar("Merging") as progress:
        summary = index.merge(others, progress=progress, **options)
    _report(summary)


@command("news.duckdb --max-n 4", rows=False)
def rebuild(
    index: Index,
    max_n: MaxN = None,
    keep_case: KeepCase = None,
    normalize: Normalize = None,
    language: Language = None,
    threads: Threads = None,
    memory_limit: MemoryLimit = None,
) -> None:
    """Recount the stored documents with other settings."""
    options = passed_on(locals())
    with progress_bar("Rebuilding"):
        index.rebuild(**options)
    say("Rebuilt.")


@command("news.duckdb", rows=False)
def compact(index: Index) -> None:
    """Give disk space back, and erase what was removed."""
    with progress_bar("Compacting"):
        index.compact()
    say(f"Compacted to {index.path.stat().st_size / 1e6:,.1f} MB.")


@command("news.duckdb", rows=False)
def check(index: Index) -> None:
    """Recount the stored documents, and compare."""
    with progress_bar("Checking"):
        faults = index.check()
    if len(faults):
        shown = "".join(f"\n  {row['subject']}: {row['fault']}" for row in faults[:20].to_pylist())
        raise CollodbError(
            f"A recount differs in {len(faults):,} places. `collodb rebuild` mends that.{shown}"
        )
    say("The counts equal a recount.")


@command("news.duckdb", sideways=True)
def info(index: Index, where: Where = None) -> Any:
    """Show the index's size, settings and commits."""
    return index.info(where=where)


@command("news.duckdb --add boilerplate.txt")
def stopwords(
    index: Index,
    add: Annotated[Path | None, option("Save this file's words too.", metavar="FILE")] = None,
    replace: Annotated[
        Path | None, option("Save this file's words instead.", metavar="FILE")
    ] = None,
    language: Language = None,
    reset: Annotated[bool, option("Forget the saved words.", "--reset")] = False,
) -> Any:
    """List the stop words, or save your own."""
    return index.stopwords(**passed_on(locals()))
