"""The steps of a commit, which holds whole documents together with their counts."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import methodcaller
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from collodb.derived import streams, tiers
from collodb.derived.counting import Counts, Ints, count
from collodb.derived.workers import Task, Workers
from collodb.storage.session import Session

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
    ids = _word_ids(session, [workers.submit(getattr, p.encoded, "vocabulary") for p in parts])
    blocks = [workers.submit(_sentences, *part, own) for part, own in zip(parts, ids, strict=True)]
    parts.clear()
    bare = [workers.submit(methodcaller("drop_columns", "text"), block) for block in blocks]
    lengths = [workers.submit(_lengths, block) for block in bare]
    sentences = tiers.Appender(session, "sentences", workers.writers)
    while blocks:
        sentences.add(blocks.pop(0).result())
    sentences.flush()
    add_counts(session, workers, (bare.pop(0) for _ in range(len(bare))), max_n, last)
    return pa.concat_tables(task.result() for task in lengths)


def add_counts(
    session: Session,
    workers: Workers,
    blocks: Iterable[pa.Table | Task],
    max_n: int,
    last: bool = True,
    sign: int = 1,
) -> None:
    """Count blocks of sentences, as many at a time as fit in memory, and add or subtract them."""
    counted: deque[Task] = deque()

    def sizes() -> Iterator[Task]:
        for block in blocks:
            counted.append(workers.submit(_count, block, max_n, sign))
            yield workers.submit(_size, counted[-1])

    weighed = ((size, counted.popleft()) for size in workers.results(sizes()))
    for group, final in grouped(weighed, workers.count_size):
        tiers.add(session, workers, group, max_n, tiers.destination(session, last and final))
        group.clear()
        if not (last and final):
            pa.default_memory_pool().release_unused()


def delete(session: Session, workers: Workers, max_n: int) -> None:
    """Take the documents of the temporary table `leaving` out of the index."""
    add_counts(session, workers, streams.blocks(session, "temp.leaving"), max_n, sign=-1)
    session.run("derived/delete_documents")


def finish(session: Session, added: int = 0, replaced: int = 0, removed: int = 0) -> int:
    """Log the commit, and give its number."""
    counts = {"added": added, "replaced": replaced, "removed": removed}
    return session.row("derived/log_commit", **counts)["commit"]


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


def _count(block: pa.Table, max_n: int, sign: int) -> dict[int, Counts]:
    counts = count(streams.stream(block), max_n)
    if sign < 0:
        for column in chain.from_iterable((c.freq, c.doc_freq) for c in counts.values()):
            np.negative(column, out=column)
    return counts


def _size(counts: dict[int, Counts]) -> int:
    return sum(c.nbytes for n in counts.values() for c in (*n.words, n.freq, n.doc_freq))


def _word_ids(session: Session, vocabularies: Sequence[Task]) -> list[Ints]:
    """The index's id for each entry of each vocabulary; new words get new ids."""
    arrays = [task.result() for task in vocabularies]
    coded = pa.concat_arrays(arrays).dictionary_encode()
    distinct = pa.table({"place": np.arange(len(coded.dictionary)), "word": coded.dictionary})
    ids = session.table("derived/word_ids", vocabulary=distinct)["id"].to_numpy()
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
