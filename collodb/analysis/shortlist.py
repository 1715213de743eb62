"""Ranking any rows that have a 2×2 table, with the columns that `top` shows."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from collodb.analysis import measures
from collodb.storage.session import Session


def best(
    session: Session,
    rows: str,
    kept: Sequence[str],
    measure: str,
    limit: int,
    /,
    dice_margins: str = "left_freq, right_freq",
    **values: Any,
) -> pa.Table:
    """The best of what the query `rows` gives, and within each `period` if that is `kept` first.

    Ties break by the next of the columns `kept`. P-values come after the limit.
    """
    by_period = kept[0] == "period"
    statistic, shown = measures.statistic(measure), measures.columns(measure)
    statistic, shown = (
        sql.replace("dice(freq, left_freq, right_freq", f"dice(freq, {dice_margins}")
        for sql in (statistic, shown)
    )
    order = f"statistic desc nulls last, {kept[by_period]}"
    cut = f"order by {order} limit $limit"
    if by_period:
        rank = f"row_number() over (partition by period order by {order})"
        cut = f"qualify $limit is null or {rank} <= $limit"
    counts = ["doc_freq"] * (measure == "doc_freq") + ["left_freq", "right_freq", "total"]
    ranked = f"select {', '.join([*kept, *counts])}, {statistic} as statistic from ({rows}) {cut}"
    return session.execute(
        f"select * exclude (statistic), {measures.call('expected')} as expected, {shown} "
        f"from ({ranked}) order by {'period, ' * by_period}{order}",
        limit=limit or None,
        **values,
    )
