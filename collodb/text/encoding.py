"""Texts to word ids, by tokenising the vocabulary instead of the corpus.

Whitespace cuts the bytes into chunks, few of them distinct. Only those go through the careful
tokenizer, and array lookups expand its answers back over the text.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.text import words
from collodb.text.texts import Ints, Texts
from collodb.text.tokenizer import Tokenizer

_WIDE_SPACES = [
    int.from_bytes(chr(code).encode()) for code in (*range(0x2000, 0x200C), 0x202F, 0x3000)
]


@dataclass(frozen=True)
class Encoded:
    """Texts as one run of tokens. Token 0 is a boundary, and every sentence ends with one."""

    vocabulary: pa.StringArray
    words: Ints
    """For each token, the place of its key in `vocabulary`."""
    forms: Ints | None
    """The same for its spelling before stemming, if there is any stemming."""
    offsets: Ints
    """Where each sentence starts among the tokens, and where the last one ends."""
    documents: Ints
    """For each sentence, the number of its text."""
    sentences: pa.StringArray
    spans: "Spans | None" = None


@dataclass(frozen=True)
class Spans:
    """Where tokens are in `Texts.data`. Working that out only for those asked for is quicker."""

    chunk_starts: Ints
    first_tokens: Ints
    pieces: Ints
    piece_ends: Ints
    piece_sizes: Ints

    def __call__(self, tokens: Ints) -> tuple[Ints, Ints]:
        """The bytes at which some tokens start and end."""
        chunks = self.first_tokens.searchsorted(tokens.astype(np.int32), "right") - 1
        pieces = self.pieces.take(tokens)
        ends = self.chunk_starts.take(chunks) + self.piece_ends.take(pieces)
        return ends - self.piece_sizes.take(pieces), ends


def encode(texts: Texts, tokenizer: Tokenizer, spans: bool = False) -> Encoded:
    starts = _chunk_starts(texts)
    chunks = _slices(texts.data, starts).dictionary_encode()

    # Each distinct chunk becomes pieces, and each distinct piece a key.
    cuts = pc.split_pattern(tokenizer.cuts(chunks.dictionary), words.SEPARATOR)
    pieces = cuts.values.dictionary_encode()
    memos = [tokenizer.keys, tokenizer.forms] if tokenizer.normalize else [tokenizer.keys]
    gaps = pa.array([words.SPACE, words.END, words.BREAK])
    keys = pa.concat_arrays([gaps, *(memo(pieces.dictionary) for memo in memos)])
    keys = keys.dictionary_encode()
    codes = keys.indices.to_numpy()[len(gaps) :].reshape(len(memos), -1)
    codes = codes[:, pieces.indices.to_numpy()]
    ids = np.maximum(codes - (len(gaps) - 1), 0)

    # A slot is a piece other than a space; each token of the text points to one.
    first_piece = cuts.offsets.to_numpy()
    slots = np.flatnonzero(codes[0]).astype(np.int32)
    lists = pa.ListArray.from_arrays(slots.searchsorted(first_piece).astype(np.int32), slots)
    expanded = lists.take(chunks.indices)
    tokens, first_token = expanded.values.to_numpy(), expanded.offsets.to_numpy()

    sizes = pc.binary_length(cuts.values).to_numpy()
    ends = sizes.cumsum()
    ends -= np.repeat((ends - sizes)[first_piece[:-1]], np.diff(first_piece))

    last = np.flatnonzero((codes[0] == 1).take(tokens))
    locate = Spans(starts, first_token, tokens, ends, sizes)
    edges = np.concatenate([[0], locate(last)[1]])
    return Encoded(
        vocabulary=pa.concat_arrays([gaps[:1], keys.dictionary[len(gaps) :]]),
        words=ids[0].take(tokens),
        forms=ids[1].take(tokens) if tokenizer.normalize else None,
        offsets=np.concatenate([[0], last + 1]).astype(np.int32),
        documents=texts.offsets.searchsorted(edges[:-1], "right") - 1,
        sentences=_slices(texts.data, edges),
        spans=locate if spans else None,
    )


def phrase_keys(phrase: str, tokenizer: Tokenizer) -> list[str]:
    """The keys of a short text in order, with "" for each boundary between its words."""
    keys = map(tokenizer.key, words.cut([phrase + " "])[0].split(words.SEPARATOR))
    return " ".join(key.strip() for key in keys if key).strip(" ").split(" ")


def _chunk_starts(texts: Texts) -> NDArray[np.int32]:
    """Offsets that cut the data into chunks, each with all the whitespace that follows it."""
    data = np.frombuffer(texts.data, np.uint8)
    space = data <= ord(" ")
    begins = np.empty(len(data) + 1, bool)
    np.greater(space[:-1], space[1:], out=begins[1:-1])
    # A blank line may hold a no-break or other wide space, and must stay within one chunk.
    wide = np.flatnonzero(begins[1:-1] & (data[1:] >= 0xC2)) + 1
    code = sum(data[wide + i].astype(np.int32) << (16 - 8 * i) for i in range(3))
    begins[wide[(code >> 8 == 0xC2A0) | np.isin(code, _WIDE_SPACES)]] = False
    if b"\x1b" in texts.data:  # so must a terminal's colour code
        begins[1:][data == 0x1B] = False
    begins[texts.offsets] = True
    return np.flatnonzero(begins).astype(np.int32)


def _slices(data: bytes, offsets: Ints) -> pa.StringArray:
    edges = pa.py_buffer(offsets.astype(np.int32, copy=False))
    return pa.StringArray.from_buffers(len(offsets) - 1, edges, pa.py_buffer(data))
