"""`score`: every measure for the phrases given."""

from collections.abc import Sequence

import pyarrow as pa

from collodb.analysis.ranking import require_length
from collodb.query import phrases
from collodb.storage.session import Session
from collodb.storage.settings import Settings


def score(session: Session, texts: Sequence[str]) -> pa.Table:
    found, settings = phrases.look_up(session, texts), Settings.load(session)
    ids = [phrase.ids for phrase in found]
    # A phrase that crosses punctuation is unseen at any length.
    require_length(settings, max((len(p.ids) for p in found if all(p.keys)), default=0))
    wanted = pa.table(
        {
            "place": pa.array(range(len(found)), pa.int64()),
            "ngram": pa.array([phrase.text for phrase in found], pa.string()),
            "n": pa.array([sum(map(bool, phrase.keys)) for phrase in found], pa.int32()),
            "ids": pa.array(ids, pa.list_(pa.int32())),
        }
    )
    parts = {
        "firsts": phrases.id_list(own[0] for own in ids),
        "seconds": phrases.id_list(i for own in ids for i in own[1:2]),
        "ends": phrases.id_list(i for own in ids for i in (own[0], own[-1])),
    }
    rows = session.table("analysis/score", parts, wanted=wanted)
    seen = zip(ids, rows["freq"].to_pylist(), strict=True)
    ids = [own if freq else [phrases.UNKNOWN] for own, freq in seen]
    if settings.normalize:
        rows = phrases.reworded(session, rows, "ngram", ids)
    dispersion = phrases.scan(session, "analysis/dispersion", ids)
    return rows.append_column("dp", pa.array(map(dispersion.get, range(len(ids))), pa.float64()))
