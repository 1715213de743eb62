"""`kwic`: each hit of a pattern between its contexts, as they were written."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.analysis import examples, lines, sketches
from collodb.query import conditions, matcher, patterns, phrases
from collodb.storage.session import Session

CONTEXT, WHOLE = 6, 100
NEAR = 5
"""As for `collocates`, so that a collocate leads to its lines."""

BATCH = 20_000
"""Lines cut at a time, which keeps their text within Arrow's 32-bit offsets."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Concordance:
    """The options of `kwic`."""

    left: int | None
    right: int | None
    sort: str
    limit: int
    near: str | None
    relation: str | None
    sample: int | None
    seed: int
    show: Sequence[str]
    cross_sentences: bool
    where: str | None

    def reach(self, default: int) -> tuple[int, int]:
        left, right = (default if words is None else words for words in (self.left, self.right))
        return left, right


def kwic(session: Session, phrase: str, options: Concordance) -> pa.Table:
    """The lines, with the number of hits before the limit as `hits` in the schema's metadata."""
    total = _find(session, phrase, options)
    most = options.limit or None
    if options.sample is not None:
        session.run("analysis/sample_hits")
        most = None
    left, right = options.reach(WHOLE if options.sort == "example" else CONTEXT)
    if options.sort == "example":
        hits = examples.best(session, most, pool=200)
    elif options.sort == "document":
        hits = session.table("analysis/first_hits", limit=most)
    else:
        hits = _by_context(session, options.sort, left, right, most)
    if "partner" not in hits.column_names:
        hits = hits.append_column("partner", hits["position"])
    cut = pa.concat_tables(
        lines.cut(session, hits.slice(start, BATCH), left, right, options.cross_sentences)
        for start in range(0, max(len(hits), 1), BATCH)
    )
    columns = {side: cut[side] for side in lines.SIDES}
    columns |= {
        "sentence": pc.add(hits["sentence"], 1),
        "position": hits["position"].cast(pa.int64()),
    }
    fields = {
        f"{name}_field" if name in columns else name: _field(session, name, hits)
        for name in options.show
    }
    rows = pa.table({"doc_id": hits["doc_id"], **fields, **columns})
    return rows.replace_schema_metadata({"hits": str(total)})


def _find(session: Session, phrase: str, options: Concordance) -> int:
    """Fill `temp.hits` with all the hits that may be shown, and count all that there are."""
    within = matcher.chosen(session, options.where)
    if options.relation is not None:
        total = sketches.find(session, phrase, options.relation, options.near, within)
    elif options.near is not None:
        total = _find_near(session, phrase, options.near, *options.reach(NEAR), within)
    else:
        return _find_shown(session, phrase, options, within)
    if options.sample is not None:
        matcher.tally(session)
        _draw(session, options.sample, options.seed)
    return total


def _find_shown(session: Session, phrase: str, options: Concordance, within: str) -> int:
    """With nothing to filter the hits by, only the documents of the lines need be read."""
    (pattern,) = patterns.read(session, [phrase])
    if options.sample is None:
        most = options.limit if options.sort == "document" else 0
        total = matcher.find_first(session, pattern, within, most)
    else:
        matcher.frequencies(session, [pattern], within)
        total = _draw(session, options.sample, options.seed)
        matcher.match(session, "temp.drawn", [pattern])
    if not total:
        matcher.explain(session, pattern, within)
    return total


def _find_near(session: Session, phrase: str, near: str, left: int, right: int, within: str) -> int:
    partners = pa.table({"id": pa.array(phrases.word_ids(session, near, "--near"), pa.int32())})
    (pattern,) = patterns.read(session, [phrase])
    matcher.find(session, [pattern], within)
    if not matcher.count(session):
        matcher.explain(session, pattern, within)
        return 0
    session.run("analysis/near_hits", partners=partners, left=left, right=right)
    if not (total := matcher.count(session)):
        message = "%r is never within %d words before %r or %d after it."
        _log.warning(message, near, left, phrase, right)
    return total


def _draw(session: Session, size: int, seed: int) -> int:
    """Fill `temp.drawn` with a sample of the hits in `temp.frequencies`, and count them all."""
    total = session.execute("select sum(freq)::bigint from temp.frequencies")[0][0].as_py() or 0
    numbers = random.Random(str(seed)).sample(range(total), min(size, total))
    session.run("analysis/draw_hits", wanted=pa.table({"number": pa.array(numbers, pa.int64())}))
    return total


def _by_context(session: Session, side: str, left: int, right: int, most: int | None) -> pa.Table:
    """The first hits in the order of the words on one side, the nearest first."""
    if most:
        session.run("analysis/leading_hits", side=side, limit=most)
    # A context that is not shown still sorts by its nearest word.
    reach = {"left": max(left, 1) * (side == "left"), "right": max(right, 1) * (side != "left")}
    hits = session.table("analysis/sort_contexts", side=side, **reach)
    ids = pc.list_flatten(hits["context"])
    known = session.table("analysis/sort_words", used=pa.table({"id": ids.unique()}))
    ranks = known["rank"].take(pc.index_in(ids, known["id"])).to_numpy()
    sizes = pc.list_value_length(hits["context"]).to_numpy()
    grid = np.zeros((len(hits), sizes.max(initial=1)), np.int32)
    grid[np.arange(grid.shape[1]) < sizes[:, None]] = ranks
    return hits.drop_columns("context").take(np.lexsort(grid.T[::-1])[:most])


def _field(session: Session, name: str, hits: pa.Table) -> pa.ChunkedArray:
    conditions.values(session, name, "valued")
    found = session.execute(
        "from temp.valued semi join shown using (doc)", shown=hits.select(["doc"])
    )
    return found["value"].take(pc.index_in(hits["doc"], found["doc"]))
