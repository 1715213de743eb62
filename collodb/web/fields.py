"""How the explorer offers a metadata field, going by its type and its values."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any

import numpy as np

LISTED = 200
"""The most values of one field that are offered."""

Field = Mapping[str, Any]
"""A row of `fields`."""


def is_dated(field: Field) -> bool:
    return field["type"] in ("date", "timestamp")


def is_ordered(field: Field) -> bool:
    return is_dated(field) or field["type"] in ("integer", "double")


def is_range(field: Field) -> bool:
    """Whether it is chosen by its bounds, and not from a list."""
    return is_ordered(field) and (field["distinct"] > 8 or field["type"] == "timestamp")


def key(field: Field) -> str:
    """The filter that picks one of its values."""
    return ("has:" if field["type"] == "list" else "is:") + field["field"]


def for_trends(fields: Iterable[Field]) -> list[Field]:
    """Those that part the documents into groups, time first."""

    def order(field: Field) -> tuple[bool, bool, bool]:
        is_year = field["type"] == "integer" and 1000 < int(field["min"]) < int(field["max"]) < 2200
        return not (is_dated(field) or is_year), is_ordered(field), field["distinct"] > 30

    def parts(field: Field) -> bool:
        values = field["values"]
        return len(values) > 1 and (is_ordered(field) or values[0]["documents"] > 1)

    return sorted((f for f in fields if f["type"] not in ("json", "list") and parts(f)), key=order)


def period(field: Field) -> str:
    days = _day(field["max"]) - _day(field["min"])
    return "year" if days > 5 * 365 else "month" if days > 120 else "day"


def middle(field: Field) -> str:
    if is_dated(field):
        return str(date.fromordinal((_day(field["min"]) + _day(field["max"]) + 1) // 2))
    half = (float(field["min"]) + float(field["max"])) / 2
    return f"{half:.0f}" if field["type"] == "integer" else f"{half:g}"


def histogram(field: Field, bins: int = 40) -> list[float]:
    """The documents from its least value to its greatest, if all its values are listed."""
    if field["distinct"] > len(field["values"]):
        return []
    place: Callable[[str], float] = _day if is_dated(field) else float
    places = [place(value["value"]) for value in field["values"]]
    if not np.isfinite(places).all():
        return []
    weights = [value["documents"] for value in field["values"]]
    # Bins of unequal numbers of years would show ups and downs that are not there.
    span = max(places) - min(places) + 1
    width = np.ceil(span / bins) if field["type"] != "double" else span / bins
    return np.bincount(((places - np.min(places)) // width).astype(int), weights).tolist()


def _day(text: str) -> int:
    try:
        return date.fromisoformat(text[:10]).toordinal()
    except ValueError:  # DuckDB has years that Python has not
        return 1
