"""Ingesting the files that paths name, and with `sync` dropping what has gone from them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from collodb.errors import ConflictError, SourceError, UsageError
from collodb.ingestion.arrivals import Arrival, arrive
from collodb.ingestion.job import Ingest, Progress
from collodb.ingestion.summary import Summary
from collodb.sources.batch import ReadOptions, Split
from collodb.sources.discovery import Discovery, SourceFile, discover

Paths = Sequence[str | os.PathLike[str]]
Reader = Callable[[Iterable[Split]], Iterator[Arrival]]


def read_here(splits: Iterable[Split]) -> Iterator[Arrival]:
    return arrive(batch for split in splits for batch in split.read())


def ingest_files(
    ingest: Ingest,
    paths: Paths,
    options: ReadOptions,
    sync: bool,
    yes: bool,
    progress: Progress | None,
    read: Reader = read_here,
) -> Summary:
    root, found = _locate(ingest, paths, options)
    if read is not read_here and any(file.is_stream for file in found.files):
        raise UsageError("Workers cannot read a pipe. Save it to a file, or leave out --scheduler.")
    ingest.summary.passed_over = found.passed_over
    ingest.stamps = {file.source: file.stamp for file in found.files if file.stamp}
    changed = _changed(ingest, found.files)
    if sync:
        places = {str(p): discover([p], root, ingest.session.path, options) for p in paths}
        ingest.before_last_commit = partial(_sync, ingest, root, places, yes)
    if not changed:
        return ingest.run([])
    from collodb.sources.splits import plan  # the readers are slow to load

    total = sum(file.size for file in changed)
    return ingest.run(read(plan(changed, options)), total, progress)


def _locate(ingest: Ingest, paths: Paths, options: ReadOptions) -> tuple[Path, Discovery]:
    """The root and the files. A moved index may have taken its root along, or left it behind."""
    session, settings = ingest.session, ingest.settings
    along = (session.path.parent / settings.relative_root).resolve()
    found = discover(paths, along, session.path, options)
    if ingest.exists and along != (behind := Path(settings.root)):
        with session.reading():
            held = session.table("ingestion/sources")["source"].to_pylist()
        other = discover(paths, behind, session.path, options)
        if sum(map(other.covers, held)) > sum(map(found.covers, held)):
            return behind, other
    return along, found


def _changed(ingest: Ingest, files: list[SourceFile]) -> list[SourceFile]:
    """Skip the files that have not been touched since they were read."""
    if not (ingest.exists and ingest.stamps):
        return files
    stamps = pa.table({"source": list(ingest.stamps), "stamp": list(ingest.stamps.values())})
    with ingest.session.reading():
        rows = ingest.session.table(
            "ingestion/untouched", stamps=stamps, id_prefix=ingest.intake.rules.id_prefix
        )
    untouched = set(rows["source"].to_pylist())
    ingest.summary.skipped += len(untouched)
    return [file for file in files if file.source not in untouched]


def _sync(
    ingest: Ingest, root: Path, places: dict[str, Discovery], yes: bool, step: Summary
) -> None:
    """Add to `leaving` the documents that no source holds any more."""
    session = ingest.session
    held = session.table("ingestion/sources")["source"].to_pylist()
    rows = []
    for place, found in places.items():
        present = {file.source for file in found.files}
        # A file that is there but was passed over, such as a hidden one, has not gone.
        gone = [s for s in held if s not in present and found.covers(s) and not (root / s).exists()]
        rows += [(place, source, source in ingest.bad_sources) for source in (*present, *gone)]
    named = pa.table(list(zip(*rows, strict=True)), names=["place", "source", "is_bad"])
    since = ingest.first_commit or 2**62
    for row in session.rows("ingestion/sync_plan", named=named, since=since):
        if not row["read"] and not row["is_bad"]:
            raise SourceError(
                f"{row['place']} holds no documents, so --sync will not empty it. "
                "To take its documents out, use `collodb remove --where`."
            )
        if row["leaving"] * 2 > row["held"] and not yes and not ingest.intake.rules.dry_run:
            raise ConflictError(
                f"--sync would remove {row['leaving']:,} of the {row['held']:,} documents from "
                f"{row['place']}. If that is right, add --yes."
            )
    step.removed = session.row("ingestion/sync_leaving")["removed"]
    if not ingest.intake.rules.dry_run:
        session.run("ingestion/sync_sources")
