"""`trend`: how often phrases occur, and how strongly they hold, in each period or category."""

import logging
from collections.abc import Sequence

import pyarrow as pa

from collodb.analysis import measures
from collodb.errors import UsageError
from collodb.query import conditions, patterns
from collodb.storage import statements
from collodb.storage.session import Session

UNITS = {"year": r"^\d{4}", "month": r"^\d{4}-\d\d", "day": r"^\d{4}-\d\d-\d\d"}
SHOWN = ("expected", "pmi", "log_dice", "llr")

_log = logging.getLogger(__name__)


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
    measures.require_choice("--per", per, (None, *UNITS))
    names = list(SHOWN)
    if measure is not None:
        measures.require(measure, "per_million")
        if measure in measures.P_VALUES:
            names += [f"{prefix}p_{measures.test_of(measure)}" for prefix in ("", "log10_")]
        elif measure in measures.MEASURES and measure not in names:
            names.append(measure)
    heading = _periods(session, by, per, where)
    parts = {"columns": ", ".join(f"{measures.call(name)} as {name}" for name in names)}
    sought = dict(patterns.read(session, text) for text in texts)
    rows = pa.concat_tables(
        session.table("analysis/trend", parts, ngram=text, ids=ids) for text, ids in sought.items()
    )
    return rows if heading in rows.column_names else rows.rename_columns({"period": heading})


def _periods(session: Session, by: str, per: str | None, where: str | None) -> str:
    """Fill the temporary table `periods`, and give a name for its values."""
    if not by.strip():
        raise UsageError("--by is empty. Give a field, as in --by year.")
    fields = conditions.fields(session)
    if by in UNITS and by not in map(str.lower, fields) and (dated := _date_field(session, fields)):
        by, per = dated, per or by
    documents = "_collodb.documents"
    if where is not None:
        conditions.choose(session, where, "chosen")
        documents = "temp.chosen"
    expression = statements.identifier(by) if by in fields else by
    conditions.select(session, "analysis/periods", expression, {"documents": documents})
    if per is None:
        return by if by in fields or by.isidentifier() else "period"
    kind = {"type": "integer" if per == "year" else "varchar"}
    found = session.row("analysis/shorten_periods", kind, start=UNITS[per])
    if found["example"] is not None:
        cause = f"{by} has values with no {per} in them, such as {found['example']!r}."
        if not found["dated"]:
            raise UsageError(f"{cause} --per needs dates written as 2025-03-01.")
        _log.warning("%s They are counted under an empty %s.", cause, per)
    return per


def _date_field(session: Session, fields: list[str]) -> str | None:
    """The field that `--by year` or `--by month` means, where no field has that name."""
    dated = [f for f in fields if conditions.field_type(session, f) in ("date", "timestamp")]
    if len(dated) > 1:
        raise UsageError(
            f"Several fields hold dates: {', '.join(dated)}. "
            f"Name one, as in --by {dated[0]} --per year."
        )
    return dated[0] if dated else None
