"""Blocks of whole documents, from which everything is derived."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import pyarrow as pa

from collodb.derived import arrays, vocabulary
from collodb.storage.session import Session
from collodb.text.texts import Ints

SIZE = 1_300_000
"""Tokens in a block that is read from the index."""
_FETCHED = 5
"""Blocks in one query. DuckDB gives each of its threads a row group, which holds two or three."""

NAMED = ("words", "forms", "lemmas", "tags", "relations")
"""The token columns that hold ids of the table `words`."""
COLUMNS = (*NAMED, "heads", "starts", "ends")
_LABELS = ("tags", "relations")


@dataclass(frozen=True)
class Block:
    """Whole documents as one run of tokens. Token 0 is a boundary, and ends every sentence."""

    sentences: pa.Table
    """Rows of `_collodb.sentences`, in order and without their text."""
    words: Ints
    """For each token, the place of its word in `vocabulary`."""
    vocabulary: pa.StringArray
    ids: Ints
    """The index's id for each entry of `vocabulary`."""
    languages: pa.StringArray
    """For each of `docs`, the language that was detected, or null."""
    max_n: int

    def __getstate__(self) -> dict[str, object]:
        # Without what is cached, which another thread may be adding to while a cluster sends this.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def offsets(self) -> Ints:
        """Where each sentence starts among the tokens, and where the last one ends."""
        offsets = whole(self.sentences["words"]).offsets.to_numpy()
        return offsets - offsets[0]

    @cached_property
    def _first_sentences(self) -> Ints:
        return np.flatnonzero(arrays.changes(self.sentences["doc"].to_numpy()))

    @cached_property
    def docs(self) -> Ints:
        return self.sentences["doc"].to_numpy().take(self._first_sentences)

    @cached_property
    def doc_edges(self) -> Ints:
        """Where each document starts among the tokens, and where the last one ends."""
        return self.offsets.take(np.append(self._first_sentences, -1))

    @cached_property
    def freq(self) -> Ints:
        """How often each entry of `vocabulary` occurs."""
        return np.bincount(self.words, minlength=len(self.ids))

    def column(self, name: str) -> Ints:
        """A token column as the index stores it, with 0 in the sentences that lack it."""
        lists = whole(self.sentences[name])
        values = lists.flatten().to_numpy()
        if not lists.null_count:
            return values
        filled = np.zeros(len(self.words), np.int32)
        is_held = lists.is_valid().to_numpy(zero_copy_only=False)
        filled[np.repeat(is_held, np.diff(self.offsets))] = values
        return filled

    def has(self, name: str) -> bool:
        """Whether any sentence has a token column."""
        return self.sentences[name].null_count < len(self.sentences)

    @cached_property
    def labels(self) -> dict[int, str]:
        """The string for each id in the columns `tags` and `relations`."""
        used = np.concatenate(
            [whole(self.sentences[name]).flatten().to_numpy() for name in _LABELS]
        )
        places = np.flatnonzero(np.isin(self.ids, arrays.densify(used)[0][1:]))
        return dict(
            zip(self.ids[places].tolist(), self.vocabulary.take(places).to_pylist(), strict=True)
        )

    @cached_property
    def listed(self) -> Ints:
        """For each entry of `vocabulary`, a bit for each language that lists it."""
        return vocabulary.listed(self.vocabulary)

    def by_language(self) -> Iterator[tuple[str | None, Ints]]:
        """Each language, with the tokens of its documents."""
        coded = self.languages.dictionary_encode(null_encoding="encode")
        if len(coded.dictionary) == 1:
            yield coded.dictionary[0].as_py(), self.words
            return
        codes = np.repeat(coded.indices.to_numpy().astype(np.uint8), np.diff(self.doc_edges))
        for code, language in enumerate(coded.dictionary.to_pylist()):
            yield language, self.words[codes == code]


def whole(column: pa.ChunkedArray) -> pa.Array:
    """As one array; `combine_chunks` would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def stored(session: Session, documents: str = "_collodb.documents") -> Iterator[Block]:
    """The blocks that hold the `doc`s of a relation."""
    max_n = session.execute("select max_n from _collodb.settings")["max_n"][0].as_py()
    for sentences, languages in rows(session, documents):
        named = [whole(sentences[name]).flatten().to_numpy() for name in ("words", *_LABELS)]
        ids, places = arrays.densify(np.concatenate(named))
        words = places[: len(named[0])]
        yield Block(sentences, words, vocabulary.spell(session, ids), ids, languages, max_n)


def rows(
    session: Session, documents: str = "_collodb.documents", text: bool = False
) -> Iterator[tuple[pa.Table, pa.StringArray]]:
    """Rows of `_collodb.sentences` for the `doc`s of a relation, and each document's language.

    With their `text`, they are as they were ingested, so a repeated sentence has its words too.
    """
    chosen = session.table("derived/chosen_documents", documents=documents)
    query = "derived/whole_sentences" if text else "derived/sentences"
    for fetched in _divided(chosen, _FETCHED * SIZE):
        low, high = fetched["doc"][0].as_py(), fetched["doc"][-1].as_py()
        found = session.table(query, some=fetched, low=low, high=high)
        # They are stored in order and nearly always arrive so, which spares sorting the text.
        places = (found["doc"].to_numpy() - low) << 32 | found["sentence"].to_numpy()
        if not (places[1:] > places[:-1]).all():
            found = found.take(places.argsort())
        docs = found["doc"].to_numpy()
        for some in _divided(fetched, SIZE):
            start, end = docs.searchsorted([some["doc"][0].as_py(), some["doc"][-1].as_py() + 1])
            # A copy, whose lists start at 0 and hold nothing of the other blocks.
            columns = [pa.concat_arrays(column.chunks) for column in found[start:end].columns]
            yield pa.table(columns, found.column_names), whole(some["language"])


def _divided(documents: pa.Table, size: int) -> Iterator[pa.Table]:
    """Runs of documents that have about `size` tokens."""
    starts = np.flatnonzero(arrays.changes(np.cumsum(documents["tokens"].to_numpy() + 1) // size))
    return map(documents.slice, starts, arrays.gaps(starts, len(documents)))
