"""How terms are written in the text, and what they are abbreviated to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms.passages import Fetch, sentence_keys
from collodb.text import stored
from collodb.text.spelling import fold, unaccented

_BATCH = 100_000
"""Places whose sentences are fetched together."""
_GLOSS = re.compile(r"[”\"»’]?\s*\([“\"«]?\s*(\w[\w&.-]{1,9})\s*[”\"»]?[),;]")


def with_written(session: Session, rows: pa.Table, places: pa.Table, fetch: Fetch) -> pa.Table:
    """Rows with `written`, the commonest spelling at the places that have their number as `row`.

    In an index of stems or lemmas, `term` follows it.
    """
    written = rows["term"].to_pylist()
    parts = [
        some.append_column("text", pa.array([text[a:b] for text, a, b in found], pa.string()))
        for some, found in _located(places, fetch)
    ]
    if parts:
        best = session.table("terms/commonest_spelling", spellings=pa.concat_tables(parts))
        for row, text in zip(*best.to_pydict().values(), strict=True):
            written[row] = text
    settings = Settings.load(session)
    if settings.normalize:
        folded = (" ".join(fold(w, settings.keep_case) for w in text.split()) for text in written)
        terms = pa.array(folded, pa.string())
        rows = rows.set_column(rows.column_names.index("term"), "term", terms)
    at = rows.column_names.index("variants")
    return rows.add_column(at, "written", pa.array(written, pa.string()))


def acronyms(rows: int, glosses: pa.Table, fetch: Fetch) -> pa.Array:
    """For each row, the short form in brackets after its places: "World Bank (WB)"."""
    seen: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for places, found in _located(glosses, fetch):
        for row, (text, start, end) in zip(places["row"].to_pylist(), found, strict=True):
            gloss = _GLOSS.match(text[end : end + 60].decode(errors="ignore"))
            if gloss and _abbreviates(
                short := re.sub("(?<=[A-Z])s$", "", gloss[1]), text[start:end].decode()
            ):
                seen[row][short] += 1
    best = {row: max(sorted(counts), key=counts.__getitem__) for row, counts in seen.items()}
    return pa.array(map(best.get, range(rows)), pa.string())


def _abbreviates(short: str, long: str) -> bool:
    """Whether it has capitals, and is letters of the long form, with its last word's initial."""
    letters = [letter for letter in unaccented(short).lower() if letter.isalnum()]
    long = unaccented(long).lower()
    rest = iter(long)
    return (
        sum(map(str.isupper, short)) >= min(2, len(letters) - 1)
        and all(letter in rest for letter in letters)
        and re.split(r"[\s'’]", long)[-1][:1] in letters[" " in long :]
    )


def _located(
    every: pa.Table, fetch: Fetch
) -> Iterator[tuple[pa.Table, list[tuple[bytes, int, int]]]]:
    """Batches of places, and for each its sentence and the bytes that it covers."""
    every = every.take(sentence_keys(every).argsort())
    for start in range(0, len(every), _BATCH):
        places = every.slice(start, _BATCH)
        sentences = fetch(places)
        starts, ends = stored.spans(sentences)
        own = sentence_keys(sentences).searchsorted(sentence_keys(places))
        sizes = pc.list_value_length(sentences["words"]).to_numpy()
        first = (np.cumsum(sizes) - sizes)[own] + places["place"].to_numpy() - 1
        texts = sentences["text"].cast(pa.binary()).to_pylist()
        edges = starts[first].tolist(), ends[first + places["n"].to_numpy() - 1].tolist()
        yield places, list(zip(map(texts.__getitem__, own.tolist()), *edges, strict=True))
