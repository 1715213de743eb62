"""The steps of a commit, which holds whole documents together with all that follows from them."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collodb.derived import blocks, copies, kinds, vocabulary
from collodb.derived.appending import Appender
from collodb.derived.blocks import Block
from collodb.derived.ledger import Change
from collodb.derived.workers import Task, Workers
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.arrays import look_up
from collodb.text.encoding import Encoded
from collodb.text.texts import Ints


class Part(NamedTuple):
    """A task that gives `Encoded` texts, and the `doc` number of each text."""

    encoded: Task
    docs: Ints


def write(
    session: Session,
    workers: Workers,
    parts: list[Part],
    settings: Settings,
    is_last: bool,
    record: Callable[[pa.Table], object],
) -> int:
    """Store the sentences, and add what follows from them. `parts` is emptied, to free its memory.

    `record` is given each `doc` with its `tokens` and `language`, to write the documents' rows.
    The result is about how many of the tokens that were counted are in repeated sentences.
    """
    spelt = [workers.submit(attrgetter("vocabulary"), part.encoded) for part in parts]
    ids, new = vocabulary.number(session, [task.result() for task in spelt], settings.tokenizer())
    rows, made = [], []
    while parts:
        (encoded, docs), own = parts.pop(0), ids.pop(0)
        rows.append(workers.submit(_sentences, encoded, docs, own))
        made.append(workers.submit(_block, rows[-1], encoded, own, settings.max_n))
    del encoded, spelt
    described = [workers.submit(_described, block) for block in made]
    batches: Iterable[pa.Table] = (rows.pop(0).result() for _ in range(len(rows)))

    def name() -> None:
        """Only one thread can do this, so the workers are given their tasks first."""
        vocabulary.add(session, new)
        record(documents := pa.concat_tables(task.result() for task in described))
        session.run("derived/note_entered", described=documents)

    if settings.distinct_sentences:
        made.clear()
        worded = [workers.submit(copies.wordings, own) for own in rows]
        name()
        session.run("derived/begin_wordings")
        found = [task.result() for task in worded]
        _store(session, workers, copies.set_aside(session, found, batches, workers.writers))
        kinds.apply_stored(session, workers, "temp.entered", 1)
        return 0
    summed = [workers.submit(copies.checksums, block) for block in made]
    apply = kinds.begin(session, workers, Change(made, 1, settings.max_n, is_last))
    name()
    _store(session, workers, batches)
    apply()
    kinds.describe(session, "temp.entered", 1)
    return copies.repeated([task.result() for task in summed])


def delete(session: Session, workers: Workers) -> None:
    """Take the `doc`s of the temporary table `leaving` out of the index."""
    kinds.apply_stored(session, workers, "temp.leaving", -1)
    if Settings.load(session).distinct_sentences:
        session.run("derived/begin_wordings")
        session.run("derived/drop_wordings")
    session.run("derived/delete_documents")


def finish(
    session: Session, workers: Workers, added: int = 0, replaced: int = 0, removed: int = 0
) -> int:
    """Log the commit, and give its number."""
    if Settings.load(session).distinct_sentences:
        session.run("derived/begin_wordings")
        if session.row("derived/misplaced")["documents"]:
            kinds.apply_stored(session, workers, "temp.restated", -1)
            _store(session, workers, copies.reassigned(session, workers.writers))
            kinds.apply_stored(session, workers, "temp.restated", 1)
    counts = {"added": added, "replaced": replaced, "removed": removed}
    return session.row("derived/log_commit", **counts)["commit"]


def _store(session: Session, workers: Workers, batches: Iterable[pa.Table]) -> None:
    sentences = Appender(session, "sentences", workers.writers)
    for rows in batches:
        sentences.add(rows)
    sentences.flush()


def _sentences(encoded: Encoded, docs: Ints, ids: Ints) -> pa.Table:
    size = len(encoded.documents)
    lists = dict(encoded.annotations)
    for name, values in (("words", encoded.words), ("forms", encoded.forms)):
        if values is not None:
            lists[name] = pa.ListArray.from_arrays(encoded.offsets, values)

    def column(name: str) -> pa.Array:
        if name not in lists:
            return pa.nulls(size, pa.list_(pa.int32()))
        own = lists[name]
        values = own.values.to_numpy()
        values = (
            look_up(ids, values) if name in blocks.NAMED else values.astype(np.int32, copy=False)
        )
        return pa.ListArray.from_arrays(own.offsets, values, mask=own.is_null())

    first = np.flatnonzero(np.diff(encoded.documents, prepend=-1))
    numbers = np.arange(size, dtype=np.int32) - first.astype(np.int32).take(encoded.documents)
    return pa.table(
        {
            "doc": docs.take(encoded.documents),
            "sentence": numbers,
            **{name: column(name) for name in blocks.COLUMNS},
            "text": encoded.sentences,
        }
    )


def _block(sentences: pa.Table, encoded: Encoded, ids: Ints, max_n: int) -> Block:
    languages = pa.array(encoded.languages, pa.string())
    bare = sentences.drop_columns("text")
    return Block(bare, encoded.words, encoded.vocabulary, ids, languages, max_n)


def _described(block: Block) -> pa.Table:
    boundaries = np.flatnonzero(block.words == 0).searchsorted(block.doc_edges)
    tokens = np.diff(block.doc_edges - boundaries)
    return pa.table({"doc": block.docs, "tokens": tokens, "language": block.languages})
