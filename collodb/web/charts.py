"""Where the marks of a chart go, in percent of its size, so that its text never scales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

_LETTERS = {"year": 4, "month": 7, "day": 10}


@dataclass(frozen=True)
class Point:
    row: dict[str, Any]
    label: str
    x: float
    y: float
    """From the top."""


@dataclass(frozen=True)
class Line:
    points: list[Point]
    labelled: list[Point]
    levels: list[tuple[str, float]]

    @property
    def path(self) -> str:
        return "M" + "L".join(f"{point.x},{point.y}" for point in self.points)


def line(rows: Sequence[dict[str, Any]], by: str, per: str | None) -> Line:
    """The rates of a trend along a field of numbers or dates."""
    rows = [row for row in rows if row[by] is not None]
    places = [_place(row[by], nth) for nth, row in enumerate(rows)]
    first, span = min(places, default=0), max(places, default=0) - min(places, default=0)
    highest = max((row["per_million"] or 0 for row in rows), default=0) or 1
    unit = 10 ** math.floor(math.log10(highest / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 4 >= highest)
    steps = math.ceil(highest / step)
    points = [
        Point(
            row,
            named(row[by], per),
            round(100 * (place - first) / span, 2) if span else 50,
            round(100 - 100 * (row["per_million"] or 0) / (step * steps), 2),
        )
        for row, place in zip(rows, places, strict=True)
    ]
    labelled: list[Point] = []
    rounded = [point for point in points if point.label.endswith(("0", "-01"))]
    for point in rounded if len(rounded) > 2 else points:
        if not labelled or point.x - labelled[-1].x >= 4.5 * max(len(point.label), 4):
            labelled.append(point)
    levels = [(f"{step * nth:,.10g}", 100 - 100 * nth / steps) for nth in range(steps + 1)]
    return Line(points, labelled, levels)


def named(value: Any, per: str | None) -> str:
    """A field's value, or the period that begins with it."""
    return str(value)[: _LETTERS.get(per or "")]


def _place(value: Any, nth: int) -> float:
    if isinstance(value, date):
        return value.toordinal()
    return nth if isinstance(value, str) else float(value)


def share(value: float | None, most: float | None) -> str:
    """The length of a bar."""
    is_drawable = value and most and math.isfinite(most) and 0 < value <= most
    return f"{max(100 * value / most, 1):.1f}%" if is_drawable and value and most else "0"
