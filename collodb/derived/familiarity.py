"""How common a word is in general language, by the lists of the wordfreq package."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import msgpack
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text.texts import Ints

RARE = 0.5
"""Occurrences in a million words that are assumed for a word that is not listed."""
_BANDS = 630
"""A list is in bands of a hundredth of a power of ten, and `RARE` would be this one."""


def familiarity(language: str | None, words: pa.StringArray) -> Ints:
    """For each word, 100 × log10 of how many times as common as `RARE` it is."""
    listed, values = _list({None: "en", "no": "nb"}.get(language, language))
    return values.take(pc.index_in(pc.utf8_lower(words), listed).fill_null(-1).to_numpy())


@cache
def _list(language: str) -> tuple[pa.StringArray, Ints]:
    # Importing wordfreq would add a tenth of a second to every ingest.
    path = Path(
        str(distribution("wordfreq").locate_file(f"wordfreq/data/small_{language}.msgpack.gz"))
    )
    bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))[1:] if path.exists() else []
    lists = pa.array(bands, pa.list_(pa.string()))
    return lists.values, np.append(_BANDS - pc.list_parent_indices(lists).to_numpy(), 0)
