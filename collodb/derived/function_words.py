"""What a corpus of several languages needs in order to tell "car park" from "parti car"."""

import numpy as np
import pyarrow as pa

from collodb.derived import arrays, vocabulary
from collodb.derived.blocks import Block
from collodb.derived.ledger import Ledger
from collodb.text.arrays import look_up
from collodb.text.texts import Ints

_IDS = ("w1", "w2", "w3", "w4", "w5")


def _word_languages(block: Block) -> pa.Table:
    tables = []
    for language, words in block.by_language():
        freq = block.freq if words is block.words else np.bincount(words, minlength=len(block.ids))
        seen = np.flatnonzero((freq > 0) & (block.listed != 0))
        named = pa.repeat(pa.scalar(language, pa.string()), len(seen))
        tables.append(pa.table({"word": block.ids[seen], "language": named, "freq": freq[seen]}))
    return pa.concat_tables(tables)


def _open_phrases(block: Block) -> pa.Table | None:
    found = []
    for language, words in block.by_language():
        if language is not None:
            may_end = (block.listed & vocabulary.bit(language)) == 0
            may_end[0] = False
            is_foreign = may_end & (block.listed != 0)
            foreign = np.flatnonzero(look_up(is_foreign, words))
            for n in range(2, block.max_n + 1):
                found.append(_grams(words, foreign, n, may_end, is_foreign))
    if not found:
        return None
    rows, freq = arrays.distinct_rows(list(map(np.concatenate, zip(*found, strict=True))))
    return pa.table([*map(block.ids.take, rows), freq], [*_IDS, "freq"])


def _grams(
    words: Ints, foreign: Ints, n: int, may_end: arrays.Flags, is_foreign: arrays.Flags
) -> list[Ints]:
    """The n-grams with one end at `foreign` and the other free, as five columns of words."""
    earlier = foreign[foreign >= n - 1] - (n - 1)
    starts = np.concatenate([foreign, earlier[~is_foreign.take(words.take(earlier))]])
    columns = [words.take(starts + i, mode="clip") for i in range(n)]
    is_whole = np.all(columns, axis=0) & may_end.take(columns[0]) & may_end.take(columns[-1])
    columns = [column[is_whole] for column in columns]
    return columns + [np.zeros_like(columns[0])] * (len(_IDS) - n)


WORD_LANGUAGES = Ledger("word_languages", ("word", "language"), ("freq",), _word_languages)
OPEN_PHRASES = Ledger("open_phrases", _IDS, ("freq",), _open_phrases)
