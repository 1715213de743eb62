"""Merging indexes: an ingest whose documents arrive as word ids."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import arrays, blocks
from collodb.derived.workers import Workers
from collodb.errors import UsageError
from collodb.ingestion.arrivals import ROW_WEIGHT, Arrival, Header
from collodb.ingestion.identity import Rules
from collodb.ingestion.job import Target, begin, make_current
from collodb.ingestion.runs import Options
from collodb.ingestion.shards import Shard
from collodb.ingestion.summary import Summary, reporting
from collodb.sources.batch import Batch
from collodb.storage.session import Session
from collodb.text.encoding import Encoded
from collodb.text.texts import Ints
from collodb.text.tokenizer import Tokenizer


def merge(path: Path, wait: float, others: Sequence[Path], given: Mapping[str, Any]) -> Summary:
    if not others or path in others:
        raise UsageError("Name one or more indexes to merge, other than the one that takes them.")
    options, shards = Options(given), [Shard.open(other, wait) for other in dict.fromkeys(others)]
    rules = Rules(**options.among(Rules))
    if not rules.dry_run:
        with Session(path, wait) as session:
            make_current(session, progress=options["progress"])
    model = Shard.open(path, wait) if path.exists() else shards[0]
    for shard in shards:
        remedy = f"Use `collodb rebuild` on it or on {shard.path}."
        model.settings.require_same_counts(shard.settings, remedy)
    root = model.root() or (model.path.parent / model.settings.relative_root).resolve()
    wishes = {}
    if not path.exists():
        root = root if root.is_dir() else path.parent
        wishes = asdict(model.settings) | {"root": root}

    def run(target: Target, rules: Rules) -> None:
        workers = Workers(options["threads"], options["memory_limit"])
        with begin(target, workers, rules, wishes) as job:
            job.eager = True
            job.run(_arrivals(shards, root, rules))
            theirs = pa.concat_tables(shard.forgotten for shard in shards)
            if not rules.dry_run and (theirs or (job.exists and job.summary.commit)):
                with job.session.writing():
                    job.session.run("ingestion/end_merge", theirs=theirs, has_changed=job.exists)

    with reporting(Summary(dry_run=rules.dry_run)) as summary:
        if not (rules.dry_run or rules.replace) and _may_conflict(path, shards, root):
            run(Target(path, wait, Summary()), replace(rules, dry_run=True))  # which refuses
        run(Target(path, wait, summary, options["progress"]), rules)
    return summary


def _may_conflict(path: Path, shards: list[Shard], root: Path) -> bool:
    if path.exists():
        return True
    arrivals = _arrivals(shards, root, Rules(dry_run=True))
    ids = pa.concat_tables(arrival.header.documents.select(["id"]) for arrival in arrivals)
    return len(pc.unique(ids["id"])) < len(ids)


def _arrivals(shards: list[Shard], root: Path, rules: Rules) -> Iterator[Arrival]:
    """The index that wins comes first, so that no version enters only to be replaced."""
    taken = pa.array([], pa.string())
    for shard in reversed(shards) if rules.replace else shards:
        with Session(shard.path, shard.wait, untouched=True) as session, session.reading():
            documents = shard.documents(session, root)
            documents = documents.append_column("is_stale", pc.is_in(documents["id"], taken))
            if rules.replace:
                taken = pa.concat_arrays([taken, *documents["id"].chunks])
            docs, documents = documents["doc"].to_numpy(), documents.drop_columns("doc")
            documents = documents.select(sorted(documents.column_names))
            if rules.dry_run:
                yield Arrival(_header(documents, 0), None)
                continue
            vocabulary = session.table("ingestion/vocabulary").combine_chunks()
            for rows, languages in blocks.rows(session, text=True):
                low, high = docs.searchsorted([rows["doc"][0].as_py(), rows["doc"][-1].as_py()])
                header = _header(documents[low : high + 1], rows["text"].nbytes)
                yield Arrival(header, (rows, languages, vocabulary), _adopt)


def _header(documents: pa.Table, size: int) -> Header:
    return Header(documents, Batch("row", bytes_read=size), size + ROW_WEIGHT * len(documents))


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
