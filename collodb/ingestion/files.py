"""Ingesting the files that paths name, each from where the last ingest stopped."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from collodb.errors import UsageError
from collodb.ingestion.arrivals import Arrival, arrive
from collodb.ingestion.feed import Mark, Visit
from collodb.ingestion.identity import INHERITED, is_file
from collodb.ingestion.job import Ingest
from collodb.sources.batch import ReadOptions, SourceFile, Split
from collodb.sources.coverage import Discovery
from collodb.sources.discovery import discover
from collodb.sources.formats import DOCUMENT_FORMATS

Paths = Sequence[str | os.PathLike[str]]
Reader = Callable[[Iterable[Split], bool], Iterator[Arrival]]

_ROTATED = re.compile(r"(.+\.[a-z]+)\.(\d+)(?:\.(?:gz|bz2|xz|zst))?", re.IGNORECASE)
_APPENDABLE = ("jsonl", "csv", "lines")
"""Formats in which later lines leave earlier rows alone. In TSV, one may close a stray quote."""
_FORMER_NAMES = 8
"""How many rewritten files a new one is compared with, to see whether it is one of them renamed."""


def read_here(splits: Iterable[Split], keep_markup: bool) -> Iterator[Arrival]:
    return arrive((batch for split in splits for batch in split.read()), keep_markup)


@dataclass
class Files:
    """One pass over some paths."""

    ingest: Ingest
    options: ReadOptions
    sync: bool = False
    reread: bool = False
    """Trust no stamp and no bookmark."""
    look_behind: bool = False
    """Read all of each file that follows one with news, as its old rows may outrank those."""
    _inherited: set[str] = field(default_factory=set)
    """The files of rows that have not been read since the index was upgraded."""

    def run(self, paths: Paths, read: Reader = read_here, uploaded: bool = False) -> Discovery:
        ingest, session, feed = self.ingest, self.ingest.session, self.ingest.feed
        if uploaded:
            feed.scheme = "upload://"
            found = discover(paths, Path(paths[0]), session.path, self.options)
        else:
            found = self._locate(paths)
        files = sorted(found.files, key=_oldest_first)
        if read is not read_here and any(file.is_stream for file in files):
            raise UsageError(
                "Workers cannot read a pipe. Save it to a file, or leave out --scheduler."
            )
        ingest.summary.passed_over = found.passed_over
        if not uploaded:
            if ingest.exists:
                with session.reading():
                    feed.load(session, ingest.rules)
            files = self._touched(self._resumed(files))
        if self.sync:
            self._plan_sync(found, files)
        if not files:
            ingest.run([])
            return found
        from collodb.sources.bookmarks import text_fields
        from collodb.sources.splits import plan  # the readers are slow to load

        former = text_fields(mark.state for mark in feed.marks.values() if is_file(mark.source))
        options = replace(self._with_first_fields(files), former_text_fields=former)
        if unread := [file for file in files if file.source in self._inherited]:
            from collodb.ingestion.misread import misread

            feed.sync.misread = misread(session, unread, options, ingest.rules.id_prefix)
        total = sum(file.size - (file.start.offset if file.start else 0) for file in files)
        splits = plan(files, options)
        ingest.run(read(splits, ingest.settings.keep_markup), total)
        return found

    def _locate(self, paths: Paths) -> Discovery:
        """A moved index may have taken its root along, or left it behind."""
        session, settings = self.ingest.session, self.ingest.settings
        along = (session.path.parent / settings.relative_root).resolve()
        found = discover(paths, along, session.path, self.options)
        if self.ingest.exists and along != (behind := Path(settings.root)):
            held, other = self._held_sources(), discover(paths, behind, session.path, self.options)
            if sum(map(other.covers, held)) > sum(map(found.covers, held)):
                return other
        return found

    def _held_sources(self) -> list[str]:
        if not self.ingest.exists:
            return []
        with self.ingest.session.reading():
            return self.ingest.session.table("ingestion/sources")["source"].to_pylist()

    def _resumed(self, files: list[SourceFile]) -> list[SourceFile]:
        """The files of rows that have news, each from where it begins; and all others."""
        ingest, feed = self.ingest, self.ingest.feed
        own = {file.source: self._resume(file, feed.marks.get(file.source)) for file in files}
        rewritten = [feed.marks[name] for name in own if name in feed.marks and not own[name].start]
        feed.ranks = {file.source: rank for rank, file in enumerate(files)}
        look_behind = self.look_behind or any(file.is_stream for file in files)
        chosen: list[SourceFile] = []
        for file in files:
            source, mark, rest = file.source, feed.marks.get(file.source), own[file.source]
            if file.is_stream or file.format in DOCUMENT_FORMATS:
                if mark:
                    feed.visits[source] = Visit()  # which drops the bookmark
            elif not (mark and rest.start):
                former = self._grown(file, mark) or self._former_self(file, rewritten)
                feed.visits[source] = Visit(former)
            elif (look_behind and chosen) or self._must_go_back(
                mark, rest.start.offset < file.size
            ):
                feed.visits[source] = Visit(mark, is_synced=mark.is_synced)
            else:
                ingest.summary.skipped += mark.rows_read
                if ingest.rules.replace:
                    feed.resumed.add(source)
                if mark.rows_read:
                    feed.sync.filled.add(source)
                if rest.start.offset == file.size:
                    continue
                feed.visits[source] = Visit(mark, is_from_top=False, is_synced=mark.is_synced)
                file = rest
            chosen.append(file)
        return chosen

    def _resume(self, file: SourceFile, mark: Mark | None) -> SourceFile:
        if self.reread or not mark or mark.id_prefix != self.ingest.rules.id_prefix:
            return file
        from collodb.sources.bookmarks import resume

        return resume(file, mark.state, self.options)

    def _grown(self, file: SourceFile, mark: Mark | None) -> Mark | None:
        """The rows that are old in a file that has only grown, but must be read from its top."""
        from collodb.sources.bookmarks import has_grown

        if self.reread or not mark or mark.id_prefix != self.ingest.rules.id_prefix:
            return None
        if file.format not in _APPENDABLE or not has_grown(file, mark.state, self.options):
            return None
        # The last row may have gone on. In JSON, that would make it a bad row.
        is_whole = file.format == "jsonl" and not self.options.skip_bad
        return mark if is_whole else mark._replace(rows_read=mark.rows_read - 1)

    def _former_self(self, file: SourceFile, rewritten: list[Mark]) -> Mark | None:
        """The bookmark that a rotated file had under its old name."""
        rotated = _ROTATED.fullmatch(file.source)
        likely = [self.ingest.feed.marks.get(rotated[1])] if rotated else []
        for mark in (*likely, *rewritten[:_FORMER_NAMES]):
            is_other = mark and mark.rows_read and mark.source != file.source
            if is_other and self._resume(file, mark).start:
                return mark
        return None

    def _must_go_back(self, mark: Mark, has_grown: bool) -> bool:
        if self.sync:
            return mark.has_gaps or mark.has_removals or not mark.is_synced
        # Naming a file again asks for all that it holds, whereas a live feed only moves on.
        return mark.has_gaps or (mark.has_removals and not (has_grown or self.options.growing))

    def _touched(self, files: list[SourceFile]) -> list[SourceFile]:
        """Leave out the documents whose files have not been touched since they were read."""
        ingest, feed = self.ingest, self.ingest.feed
        fresh = [file for file in files if not file.start and not file.is_stream]
        feed.stamps = {file.source: file.stamp for file in fresh if file.stamp}
        held = []
        if ingest.exists and fresh:
            names, stamps = zip(*((file.source, file.stamp) for file in fresh), strict=True)
            table = pa.table({"source": names, "new_stamp": pa.array(stamps, pa.string())})
            with ingest.session.reading():
                held = ingest.session.rows(
                    "ingestion/held_files",
                    files=table,
                    id_prefix=ingest.rules.id_prefix,
                    inherited=INHERITED,
                )
        self._inherited = {row["source"] for row in held if row["is_inherited"]} - feed.marks.keys()
        untouched = set()
        for row in held:
            if row["is_untouched"] and not row["has_parts"] and not self.reread:
                untouched.add(row["source"])
            feed.sync.shapes |= {(row["source"], True)} if row["is_whole"] else set()
            feed.sync.shapes |= {(row["source"], False)} if row["has_parts"] else set()
        if not ingest.rules.id_prefix:  # under which not all of a file's documents were looked at
            for source in feed.visits.keys() - {row["source"] for row in held}:
                visit = feed.visits[source]
                visit.is_synced |= visit.mark is None
        ingest.summary.skipped += len(untouched)
        feed.sync.filled |= untouched
        return [file for file in files if file.source not in untouched]

    def _plan_sync(self, found: Discovery, reading: list[SourceFile]) -> None:
        feed = self.ingest.feed
        sync = feed.sync
        sync.places |= {place: [] for place in found.empty}  # which it refuses
        sync.reread = {file.source for file in reading if not file.start}
        sync.gone = set(filter(found.is_gone, {*self._held_sources(), *feed.marks}))
        for source in (*(file.source for file in found.files), *sync.gone):
            for place in found.places(source) or [source]:
                sync.places.setdefault(place, []).append(source)

    def _with_first_fields(self, files: list[SourceFile]) -> ReadOptions:
        """In a new index, the first file's fields show which later rows have no text."""
        options = self.options
        tables = [file for file in files if file.source in self.ingest.feed.visits]
        if options.remembered_text_fields or not options.patching or len(tables) < 2:
            return options
        from collodb.sources.splits import plan

        splits = plan(tables[:1], replace(options, batch_size=1 << 16))
        first = next((batch for split in splits for batch in split.read()), None)
        return replace(options, remembered_text_fields=first.text_fields if first else ())


def _oldest_first(file: SourceFile) -> tuple[str, int]:
    """Name order, but feed.jsonl.2 and feed.jsonl.1 come before feed.jsonl."""
    rotated = _ROTATED.fullmatch(file.source)
    if not rotated:
        return file.source, 1
    number = int(rotated[2])
    # A long number is a date, which rises with time where the others fall.
    return rotated[1], number - 10**20 if len(rotated[2]) > 5 else -number
