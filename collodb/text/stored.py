"""Rows of `_collodb.sentences` as texts to count again, and the places of their words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, forms
from collodb.text.arrays import Flags, Ints
from collodb.text.texts import Texts
from collodb.text.tokens import tokenize


def spans(rows: pa.Table) -> tuple[Ints, Ints]:
    """For each entry of the flattened `words`, the bytes of its row's `text` that it covers.

    The rows are any sentences, with `words`, `text`, `starts` and `ends`. Punctuation gets an
    empty span, at the end of the word before it.
    """
    sizes = _sizes(rows)
    row = np.repeat(np.arange(len(rows)), sizes)
    is_word, is_ready = _flat(rows, "words") != 0, _has(rows, "starts")
    starts, ends = _flat(rows, "starts") * is_word, _flat(rows, "ends") * is_word
    at = np.flatnonzero(is_word & ~is_ready[row])
    if len(at):
        texts = Texts.of(pc.if_else(is_ready, "", rows["text"]).cast(pa.binary()).to_pylist())
        tokens = tokenize(texts)
        # A word may fold to nothing, and is then stored as punctuation.
        found = tokens.written.where(
            arrays.flags(pc.not_equal(forms.folded(tokens.written.strings, True), ""))
        )
        firsts = found.searchsorted(tokens.offsets[tokens.first_sentences])
        nth = np.arange(len(at)) - row[at].searchsorted(row[at])
        places = tokens.spans(found.take(firsts[row[at]] + nth, mode="clip"))
        starts[at], ends[at] = (place - texts.offsets[row[at]] for place in places)
    ends = np.maximum.accumulate(row << 32 | ends) & 0xFFFFFFFF
    return np.where(is_word, starts, ends), ends


def texts(rows: pa.Table, vocabulary: pa.Table, keep_analyses: bool = True) -> Texts:
    """Whole documents in order, with their ready-made tokens and their analyses.

    `vocabulary` has the `id` and `word` of their lemmas, tags and relations. Without
    `keep_analyses`, only ready-made tokens keep theirs.
    """
    data, edges = arrays.joined(rows["text"].combine_chunks().cast(pa.string()))
    opens = np.diff(rows["doc"].to_numpy(), prepend=-1) != 0
    offsets = np.append(edges[:-1][opens], edges[-1]).astype(np.int64)
    text = opens.cumsum() - 1
    is_kept = is_ready = _has(rows, "starts")
    if keep_analyses:
        is_kept = is_ready | _has(rows, "lemmas") | _has(rows, "tags") | _has(rows, "relations")
    if not is_kept.any():
        return Texts(data.tobytes(), offsets)

    origins = (edges[:-1] - offsets[text])[is_kept]
    rows, text, is_ready = rows.filter(is_kept), text[is_kept], is_ready[is_kept]
    row = np.repeat(np.arange(len(rows)), _sizes(rows))
    starts, ends = spans(rows)
    starts = np.where(is_ready[row], _flat(rows, "starts"), starts) + origins[row]
    ends = np.where(is_ready[row], _flat(rows, "ends"), ends) + origins[row]
    is_end = np.diff(row, append=len(rows)) > 0
    ids = vocabulary["id"].combine_chunks().cast(pa.int64())
    strings = {
        name: vocabulary["word"].take(pc.index_in(_flat(rows, f"{name}s"), ids)).fill_null("")
        for name in ("lemma", "tag", "relation")
    }
    stretches = {"text": text[row], "start": starts, "end": ends}
    tokens = pa.table({**stretches, "last": np.roll(is_end, -1)}).filter(is_ready[row] & ~is_end)
    analyses = pa.table({**stretches, **strings, "head": _flat(rows, "heads")})
    return Texts(data.tobytes(), offsets, tokens or None, analyses)


def _sizes(rows: pa.Table) -> Ints:
    return np.asarray(pc.list_value_length(rows["words"]).to_numpy())


def _has(rows: pa.Table, name: str) -> Flags:
    return arrays.flags(rows[name].is_valid())


def _flat(rows: pa.Table, name: str) -> Ints:
    """A column's values for each entry, with 0 where a sentence has no list."""
    held = np.repeat(_has(rows, name), _sizes(rows))
    values = np.zeros(len(held), np.int64)
    if held.any():
        values[held] = pc.list_flatten(rows[name]).to_numpy()
    return values
