"""`trend`: how often phrases occur, and how strongly they hold, in each period or category."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from collodb.analysis import measures, periods
from collodb.errors import UsageError
from collodb.query import matcher, patterns
from collodb.query.patterns import Pattern
from collodb.storage.session import Session

SHOWN = ("expected", "pmi", "log_dice", "llr")


def trend(
    session: Session,
    texts: Sequence[str],
    by: str,
    per: str | None,
    measure: str | None,
    where: str | None,
) -> pa.Table:
    """The second column holds the periods. It is named for them if it can be."""
    if not texts:
        raise UsageError("Give at least one phrase to follow.")
    names = list(SHOWN)
    if measure is not None:
        measures.require(measure, "per_million")
        if measure in measures.P_VALUES:
            names += [f"{prefix}p_{measures.test_of(measure)}" for prefix in ("", "log10_")]
        elif measure in measures.MEASURES and measure not in names:
            names.append(measure)
    sought = {pattern.text: pattern for pattern in patterns.read(session, texts)}
    heading = periods.divide(session, by, per, where)
    within = matcher.EVERYWHERE if where is None else "temp.periods"
    columns = ", ".join(f"{measures.call(name)} as {name}" for name in names)
    tables = []
    for pattern in sought.values():
        parts = _parts(pattern)
        matcher.frequencies(session, [pattern, *parts], within)
        rows = session.execute(
            f"select $ngram as ngram, *, {columns} "
            "from _collodb.trend('temp.periods', 'temp.frequencies', $has_parts) order by period",
            ngram=pattern.text,
            has_parts=bool(parts),
        )
        if not pc.sum(rows["freq"]).as_py():
            matcher.explain(session, pattern, within)
        tables.append(rows)
    return periods.headed(pa.concat_tables(tables), heading)


def _parts(pattern: Pattern) -> list[Pattern]:
    """All but the last word, and the last word. CQL has no such parts."""
    head, _, tail = pattern.readings[0].rpartition(" ") if pattern.readings else ("", "", "")
    head = patterns.trimmed(head)
    return [Pattern(head, [head]), Pattern(tail, [tail], elides=False)] if head else []
