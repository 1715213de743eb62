"""Single words as terms: those commoner here than in general language, or in another corpus."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived.familiarity import RARE, familiarity
from collodb.storage.session import Session
from collodb.terms import concepts

COMPOUND = 100
"""A word with hyphens is taken to be a tenth as common as its rarest part."""


def frequencies(session: Session) -> pa.Table:
    """A corpus as a reference: each `term` with its occurrences `per_million` words."""
    return session.table("terms/reference_words")


def load(session: Session, min_freq: int, reference: pa.Table | None) -> None:
    """Fill `temp.term_forms` and `temp.term_concepts`."""
    concepts.load_vocabulary(session, 1)
    found = session.table("terms/word_forms")
    if reference is None:
        usual = _general(found)
    else:
        places = pc.index_in(found["term"], reference["term"].combine_chunks())
        usual = reference["per_million"].take(places).fill_null(0)
    session.run(
        "terms/load_words", usual=found.append_column("per_million", usual), min_freq=min_freq
    )


def _general(found: pa.Table) -> pa.Array:
    values = np.zeros(len(found))
    for language in found["language"].unique().to_pylist():
        own = np.flatnonzero(pc.equal(found["language"], language))
        parts = pc.split_pattern(found["term"].take(own).combine_chunks(), "-")
        edges = parts.offsets.to_numpy()
        rarest = np.minimum.reduceat(familiarity(language, parts.values), edges[:-1])
        values[own] = np.maximum(rarest - COMPOUND * (np.diff(edges) > 1), 0)
    return pa.array(RARE * 10 ** (values / 100))
