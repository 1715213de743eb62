"""Repeated sentences: noticing them, and under `distinct_sentences` counting each once.

A copy is stored as a sentence without words, so nothing that reads or counts has to know of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_128_digest

from collodb.derived import arrays, blocks
from collodb.derived.appending import Appender
from collodb.derived.blocks import Block
from collodb.storage.session import Session
from collodb.text.arrays import look_up
from collodb.text.texts import Ints

TELLING = 5
"""The tokens from which a sentence is unlikely to recur by chance."""


def checksums(block: Block) -> tuple[Ints, Ints]:
    """A quick sum of each sentence's words, and its length, for the longer ones."""
    mixed = block.ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed *= mixed >> np.uint64(29)
    sizes = np.diff(block.offsets)
    sums = np.add.reduceat(look_up(mixed, block.words), block.offsets[:-1])
    return sums[sizes > TELLING], sizes[sizes > TELLING] - 1


def repeated(summed: Sequence[tuple[Ints, Ints]]) -> int:
    """About how many tokens are in sentences that repeat an earlier one."""
    sums, sizes = map(np.concatenate, zip(*summed, strict=True))
    keys = sums << np.uint64(16) | np.minimum(sizes, 0xFFFF).astype(np.uint64)
    keys.sort()
    return int((keys[~arrays.changes(keys)] & np.uint64(0xFFFF)).sum())


def wordings(rows: pa.Table) -> pa.Table:
    """Rows for the table `wordings`. Case, spacing and punctuation make no sentence another."""
    lists = blocks.whole(rows["words" if rows["forms"].null_count else "forms"])
    values, offsets = lists.flatten().to_numpy(), lists.offsets.to_numpy()
    places = np.flatnonzero(values)
    edges, data = places.searchsorted(offsets - offsets[0]), values.take(places).tobytes()
    digests = [xxh3_128_digest(data[a:b]) for a, b in pairwise((edges * values.itemsize).tolist())]
    columns = {"digest": pa.array(digests, pa.binary()), "size": np.diff(edges)}
    found = pa.table({"doc": rows["doc"], "sentence": rows["sentence"], **columns})
    return found.filter(columns["size"] > 0)


def set_aside(
    session: Session, found: Sequence[pa.Table], batches: Iterable[pa.Table], threads: int
) -> Iterator[pa.Table]:
    """New sentences as they are to be stored, given their `wordings`."""
    marked = session.table("derived/add_wordings", found=pa.concat_tables(found))
    return _muted(session, marked, batches, threads)


def reassigned(session: Session, threads: int) -> Iterator[pa.Table]:
    """The sentences of the documents in `restated`, under their new numbers.

    The old rows are deleted on the way.
    """
    moves = session.execute("select doc, new_doc from temp.restated order by doc")
    old, new = moves["doc"].to_numpy(), moves["new_doc"].to_numpy()
    renumbered = (
        rows.set_column(0, "doc", [new.take(old.searchsorted(rows["doc"].to_numpy()))])
        for rows, _ in blocks.rows(session, "temp.restated", text=True)
    )
    yield from _muted(session, session.table("derived/restate_wordings"), renumbered, threads)
    session.run("derived/renumber")


def _muted(
    session: Session, marked: pa.Table, batches: Iterable[pa.Table], threads: int
) -> Iterator[pa.Table]:
    copies, keys = Appender(session, "copies", threads), _keys(marked)
    for rows in batches:
        is_copy = pc.is_in(_keys(rows), keys)
        copies.add(rows.drop_columns("text").filter(is_copy))
        for name in blocks.COLUMNS:
            empty = pa.scalar([0] if name == "words" else None, rows[name].type)
            muted = pc.if_else(is_copy, empty, blocks.whole(rows[name]))
            rows = rows.set_column(rows.column_names.index(name), name, muted)
        yield rows
    copies.flush()


def _keys(rows: pa.Table) -> pa.Array:
    # A document has fewer than 2^27 sentences, as it has at most 2^28 bytes.
    return pa.array(rows["doc"].to_numpy() << 27 | rows["sentence"].to_numpy())
