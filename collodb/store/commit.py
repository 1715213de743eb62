"""The steps of a commit, which holds whole documents together with their counts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from collodb.store import streams, tiers
from collodb.store.counting import Counts, Ints, count
from collodb.store.session import Session
from collodb.store.workers import Task, Workers

if TYPE_CHECKING:
    from collodb.text.encoding import Encoded

T = TypeVar("T")


class Part(NamedTuple):
    """A task that gives `Encoded` texts, and the `doc` number of each text."""

    encoded: Task
    docs: Ints


def write(
    session: Session, workers: Workers, parts: list[Part], max_n: int, last: bool
) -> pa.Table:
    """Store the sentences and add their counts. Gives each `doc` with its `tokens`.

    `parts` is emptied on the way, to free its memory.
    """
    table = tiers.destination(session, last)
    ids = _word_ids(session, [workers.submit(getattr, p.encoded, "vocabulary") for p in parts])
    blocks = [workers.submit(_sentences, *part, own) for part, own in zip(parts, ids, strict=True)]
    parts.clear()
    counted = [workers.submit(count_block, block, max_n) for block in blocks]
    lengths = [workers.submit(_lengths, block) for block in blocks]
    sentences = tiers.Appender(session, "sentences", workers.writers)
    while blocks:
        sentences.add(blocks.pop(0).result())
    sentences.flush()
    tiers.add(session, workers, counted, max_n, table)
    return pa.concat_tables(task.result() for task in lengths)


def recount(session: Session, workers: Workers, max_n: int, documents: str, sign: int = 1) -> None:
    """Add the counts of stored documents, or with a negative sign take them away."""
    tasks = (
        (streams.weight(block), workers.submit(count_block, block, max_n, sign))
        for block in streams.blocks(session, documents)
    )
    for group, last in grouped(tasks, workers.group_size(max_n)):
        tiers.add(session, workers, group, max_n, tiers.destination(session, last))


def delete(session: Session, workers: Workers, max_n: int) -> None:
    """Take the documents of the temporary table `leaving` out of the index."""
    recount(session, workers, max_n, "temp.leaving", sign=-1)
    session.run("store/delete_documents")


def finish(session: Session, added: int = 0, replaced: int = 0, removed: int = 0) -> int:
    """Log the commit, and give its number."""
    counts = {"added": added, "replaced": replaced, "removed": removed}
    return session.row("store/log_commit", **counts)["commit"]


def grouped(weighed: Iterable[tuple[int, T]], limit: int) -> Iterator[tuple[list[T], bool]]:
    """Lists of items that weigh about `limit` together, and whether each list is the last."""
    group: list[T] = []
    size = 0
    for weight, item in weighed:
        if group and size + weight > limit:
            yield group, False
            group, size = [], 0
        group.append(item)
        size += weight
    if group:
        yield group, True


def count_block(block: pa.Table, max_n: int, sign: int = 1) -> dict[int, Counts]:
    counts = count(streams.stream(block), max_n)
    if sign < 0:
        for column in chain.from_iterable((c.freq, c.doc_freq) for c in counts.values()):
            np.negative(column, out=column)
    return counts


def _word_ids(session: Session, vocabularies: Sequence[Task]) -> list[Ints]:
    """The index's id for each entry of each vocabulary; new words get new ids."""
    arrays = [task.result() for task in vocabularies]
    coded = pa.concat_arrays(arrays).dictionary_encode()
    distinct = pa.table({"place": np.arange(len(coded.dictionary)), "word": coded.dictionary})
    ids = session.table("store/word_ids", vocabulary=distinct)["id"].to_numpy()
    return np.split(ids.take(coded.indices.to_numpy()), np.cumsum([len(a) for a in arrays[:-1]]))


def _sentences(encoded: "Encoded", docs: Ints, ids: Ints) -> pa.Table:
    def lists(values: Ints | None) -> pa.Array:
        if values is None:
            return pa.nulls(len(encoded.documents), pa.list_(pa.int32()))
        return pa.ListArray.from_arrays(encoded.offsets, ids.take(values))

    numbers = np.arange(len(encoded.documents))
    return pa.table(
        {
            "doc": docs.take(encoded.documents),
            "sentence": numbers - encoded.documents.searchsorted(encoded.documents),
            "words": lists(encoded.words),
            "forms": lists(encoded.forms),
            "text": encoded.sentences,
        }
    )


def _lengths(block: pa.Table) -> pa.Table:
    stream = streams.stream(block)
    docs, first = np.unique(stream.documents, return_index=True)
    tokens = np.add.reduceat(stream.words != 0, stream.offsets[first], dtype=np.int64)
    return pa.table({"doc": docs, "tokens": tokens})
