"""`score`: every measure for the phrases given."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from collodb.query import matcher, phrases
from collodb.query.phrases import UNKNOWN
from collodb.storage.session import Session
from collodb.storage.settings import Settings

_IDS = pa.list_(pa.int32())


def score(session: Session, texts: Sequence[str]) -> pa.Table:
    """A row for each counted form of each text, or one with `freq` 0 if it has none."""
    settings, found = Settings.load(session), phrases.forms(session, texts)
    forms = [form for own in found for form in own]
    wanted = {
        "place": np.arange(len(forms)),
        "ngram": pa.array([form.text for form in forms], pa.string()),
        "n": pa.array(
            [len(form.text.replace(" | ", " ").split(" ")) for form in forms], pa.int32()
        ),
        "ids": pa.array([form.ids for form in forms], _IDS),
    }
    runs = {tuple(form.ids) for form in forms if len(form.ids) > 1}
    runs |= {ids[:-1] for ids in runs if len(ids) - 1 > settings.max_n}
    sought = pa.array([ids for ids in runs if UNKNOWN not in ids], _IDS)
    matcher.find_ids(session, sought)
    rows = session.table(
        "analysis/score",
        wanted=pa.table(wanted),
        sought=pa.table({"pattern": np.arange(len(sought)), "ids": sought}),
        max_n=settings.max_n,
    )
    freqs, kept, start = rows["freq"].to_pylist(), [], 0
    for own in found:
        kept += [place for place in range(start, start + len(own)) if freqs[place]] or [start]
        start += len(own)
    rows = rows.take(pa.array(kept, pa.int64()))
    if settings.normalize:
        rows = phrases.reworded(session, rows, "ngram", [forms[place].ids for place in kept])
    return rows
