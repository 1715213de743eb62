"""`--by`: dividing the documents into periods or categories."""

import logging
from collections.abc import Callable

import pyarrow as pa

from collodb.errors import UsageError
from collodb.query import conditions, scope
from collodb.storage.session import Session

UNITS = ("year", "month", "week", "day")
MAX_RANKINGS = 400
"""Each period of `top --by` is counted afresh."""

_log = logging.getLogger(__name__)


def divide(session: Session, by: str, per: str | None, where: str | None) -> str:
    """Fill `temp.periods(doc, tokens, period)`, and give a name for its values."""
    if not by.strip():
        raise UsageError("--by is empty. Give a field, as in --by year.")
    fields = conditions.fields(session)
    if by in UNITS and by not in map(str.lower, fields) and (dated := _date_field(session, fields)):
        by, per = dated, per or by
    conditions.values(session, by, "valued", where)
    found = session.row("analysis/periods", per=per)
    if per is None:
        return by if by in fields or by.isidentifier() else "period"
    if found["example"] is not None:
        cause = f"{by} has values with no {per} in them, such as {found['example']!r}."
        if not found["dated"]:
            raise UsageError(f"{cause} --per needs dates, such as 2025-03-01.")
        _log.warning("%s They are counted under an empty %s.", cause, per)
    kind = "integer" if per == "year" else "varchar"
    session.execute(
        "create or replace temp table periods as "
        f"select doc, tokens, shortened::{kind} as period from temp.periods"
    )
    return per


def require_by(by: str | None, per: str | None) -> None:
    if per is not None and by is None:
        raise UsageError(f"--per needs --by, as in --by date --per {per}.")


def headed(rows: pa.Table, heading: str) -> pa.Table:
    """Name the column `period` for what it holds, unless another has that name."""
    return rows if heading in rows.column_names else rows.rename_columns({"period": heading})


def within_each(
    session: Session, by: str, per: str | None, where: str | None, rank: Callable[[], pa.Table]
) -> pa.Table:
    """The rows that `rank` gives on an index of each period alone, with the period first."""
    heading = divide(session, by, per, where)
    values = session.execute("select distinct period from temp.periods order by all")["period"]
    if len(values) > MAX_RANKINGS:
        raise UsageError(
            f"--by gives {len(values):,} values, and ranks {MAX_RANKINGS} at most. "
            "Group them with --per, or choose some with --where."
        )
    tables = []
    for nth in range(max(len(values), 1)):
        session.run("analysis/choose_period", nth=nth + 1)
        with scope.subcorpus(session, "temp.period"):
            rows = rank()
        tables.append(rows.add_column(0, "period", values.take(pa.repeat(nth, len(rows)))))
    return headed(pa.concat_tables(tables).replace_schema_metadata(None), heading)


def _date_field(session: Session, fields: list[str]) -> str | None:
    """The field that `--by year` or `--by month` means, where no field has that name."""
    dated = [f for f in fields if conditions.field_type(session, f).startswith(("date", "time"))]
    if len(dated) > 1:
        raise UsageError(
            f"Several fields hold dates: {', '.join(dated)}. "
            f"Name one, as in --by {dated[0]} --per year."
        )
    return dated[0] if dated else None
