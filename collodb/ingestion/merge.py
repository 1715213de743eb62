"""Merging indexes: an ingest whose documents arrive as word ids."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import arrays, blocks
from collodb.derived.workers import Workers
from collodb.errors import UsageError
from collodb.ingestion.arrivals import ROW_WEIGHT, Arrival, Header
from collodb.ingestion.intake import Rules
from collodb.ingestion.job import Progress, begin
from collodb.ingestion.summary import Summary
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.encoding import Encoded
from collodb.text.texts import Ints
from collodb.text.tokenizer import Tokenizer


def merge(
    path: Path,
    others: Sequence[Path],
    wait: float,
    rules: Rules,
    workers: Callable[[], Workers],
    progress: Progress | None,
) -> Summary:
    if not others or path in others:
        raise UsageError("Name one or more indexes to merge, other than the one that takes them.")
    inputs = {other: _settings(other, wait) for other in others}
    settings = _settings(path, wait) if path.exists() else inputs[others[0]]
    for other, theirs in inputs.items():
        settings.require_same_counts(theirs, f"Use `collodb rebuild` on it or on {other}.")
    wishes = {} if path.exists() else asdict(settings)
    if wishes:
        root = others[0].parent / settings.relative_root
        wishes["root"] = root if root.is_dir() else None

    def run(sources: Sequence[Path], rules: Rules, into: Path = path) -> Summary:
        with begin(into, wait, workers(), rules, {} if into.exists() else wishes) as job:
            job.eager = True
            arrivals = (a for source in sources for a in _arrivals(source, wait, rules.dry_run))
            return job.run(arrivals, None, progress)

    if rules.replace:  # the later index wins, so each is an ingest of its own
        total = Summary(dry_run=rules.dry_run)
        for other in inputs:
            total.include(run([other], rules))
        return total
    if not rules.dry_run:
        # Refuse before committing anything. The first input stands in for an index still to come.
        first, *rest = inputs
        if path.exists():
            run(list(inputs), replace(rules, dry_run=True))
        elif rest:
            run(rest, Rules(dry_run=True), into=first)
    return run(list(inputs), rules)


def _settings(path: Path, wait: float) -> Settings:
    with Session(path, wait) as session, session.reading():
        return Settings.load(session)


def _arrivals(path: Path, wait: float, ids_only: bool) -> Iterator[Arrival]:
    def header(documents: pa.Table, weight: int) -> Header:
        return Header(documents, [], (), None, weight, weight + ROW_WEIGHT * len(documents))

    with Session(path, wait) as session, session.reading():
        if ids_only:
            documents = session.table("ingestion/merge_documents", low=0, high=2**62)
            yield Arrival(header(documents, 0), None)
            return
        vocabulary = session.table("ingestion/vocabulary").combine_chunks()
        for rows, languages in blocks.rows(session, text=True):
            low, high = rows["doc"][0].as_py(), rows["doc"][-1].as_py()
            documents = session.table("ingestion/merge_documents", low=low, high=high)
            content = rows, languages, vocabulary
            yield Arrival(header(documents, rows["text"].nbytes), content, _adopt)


def _adopt(
    content: tuple[pa.Table, pa.StringArray, pa.Table], chosen: Ints | None, _: Tokenizer
) -> Encoded:
    """Another index's sentences, with a vocabulary of their own."""
    rows, languages, vocabulary = content
    if chosen is not None:
        docs = np.unique(rows["doc"].to_numpy())[chosen]
        rows, languages = rows.filter(pc.is_in(rows["doc"], pa.array(docs))), languages.take(chosen)
    lists = {name: blocks.whole(rows[name]) for name in blocks.COLUMNS}
    lists = {name: own for name, own in lists.items() if own.null_count < len(own)}
    named = {name: lists[name].values.to_numpy() for name in blocks.NAMED if name in lists}
    ids, places = arrays.densify(np.concatenate(list(named.values())))
    ends = np.cumsum([len(values) for values in named.values()])
    for name, own in zip(named, np.split(places, ends[:-1]), strict=True):
        lists[name] = pa.ListArray.from_arrays(lists[name].offsets, own, mask=lists[name].is_null())
    words, forms = lists.pop("words"), lists.pop("forms", None)
    spelt = vocabulary["word"].take(vocabulary["id"].to_numpy().searchsorted(ids))
    return Encoded(
        vocabulary=spelt.combine_chunks(),
        words=words.values.to_numpy(),
        forms=forms and forms.values.to_numpy(),
        offsets=words.offsets.to_numpy(),
        documents=arrays.changes(rows["doc"].to_numpy()).cumsum() - 1,
        sentences=blocks.whole(rows["text"]),
        languages=languages,
        annotations=lists,
    )
