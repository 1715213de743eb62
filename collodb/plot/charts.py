"""The pictures that have axes: bars, trends and histograms."""

import math
import re
from datetime import date
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from collodb.text.spelling import readable

Mark = tuple[str, Any, float | None]
"""A series, a place in it, and the value there."""

COLOURS = ["#0b5394", "#d55e00", "#00876c", "#a23b8c", "#8a6d00", "#3b8fc4", "#444444"]
"""Dark enough for text on white, and apart for most colour-blind readers."""

DASHES, MARKERS, HATCHES = (
    ["-", "--", ":", "-."],
    "os^DvPX*",
    ["", "////", "....", "xxxx", "\\\\\\\\"],
)
"""Series differ in these too, so that a picture reads in grey."""

STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "hatch.color": "white",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}

LONGEST = 48


def printable(text: str) -> str:
    """On one line, and without the characters that would break an SVG."""
    return " ".join(re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def short(label: object) -> str:
    text = readable(printable(str(label)))
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def bars(marks: list[Mark], title: str, scale: str, axis: str = "") -> Figure:
    """A row for each place, in the order given, with a bar for each series."""
    series = _series(marks)
    places = list(dict.fromkeys(place for _, place, _ in marks))
    figure, axes = _chart(title, 1.3 + len(places) * (0.1 + 0.18 * len(series)))
    _draw_bars(axes, list(series.values()), places)
    axes.set(xlabel=scale, ylabel=axis)
    _legend(figure, list(axes.containers), list(series))
    return figure


def panels(marks: list[Mark], title: str, scale: str, axis: str) -> Figure:
    """A small ranking for each series, side by side."""
    series = _series(marks)
    columns = min(len(series), 2 if len(series) == 4 else 3)
    rows = math.ceil(len(series) / columns)
    height = 0.9 + rows * (0.7 + 0.22 * max(map(len, series.values())))
    figure = Figure((max(4 * columns, 8), height), layout="constrained")
    FigureCanvasAgg(figure)
    heading(figure, title)
    for nth, (name, values) in enumerate(series.items(), 1):
        axes = figure.add_subplot(rows, columns, nth)
        _draw_bars(axes, [values], list(values), max(map(len, series.values())))
        axes.locator_params(axis="x", nbins=3)
        axes.margins(x=0.2)
        axes.set_title(short(name), fontsize=10, fontweight="bold", loc="left")
    figure.supxlabel(f"{scale}, within each {axis}", fontsize=10)
    return figure


def _draw_bars(
    axes: Axes, series: list[dict[Any, float]], places: list[Any], room: int = 0
) -> None:
    height = 0.8 / len(series)
    for nth, values in enumerate(series):
        lengths = [values.get(place, math.nan) for place in places]
        middles = np.arange(len(places)) - 0.4 + height * (nth + 0.5)
        style = {"color": COLOURS[nth % len(COLOURS)], "hatch": HATCHES[nth % len(HATCHES)]}
        drawn = axes.barh(middles, lengths, height * 0.92, **style)  # type: ignore[arg-type]
        axes.bar_label(drawn, [_figure(length) for length in lengths], padding=3, fontsize=8)
    axes.set_yticks(range(len(places)), [short(place) for place in places])
    axes.set_ylim(max(len(places), room) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.1)
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x")


def trend(marks: list[Mark], title: str, scale: str, axis: str, limit: int) -> Figure:
    """Lines over numbers or dates. Categories have no order to follow, so they get bars."""
    marks = [(name, _moment(place), value) for name, place, value in marks]
    kinds = {type(place) for _, place, _ in marks}
    timed = all(issubclass(kind, date) for kind in kinds)
    if not timed and not kinds <= {int, float}:
        return _categories(marks, title, scale, axis, limit)
    figure, axes = _chart(title, 4.5)
    series = _series(marks)
    for nth, values in enumerate(series.values()):
        axes.plot(
            list(values),
            list(values.values()),
            color=COLOURS[nth % len(COLOURS)],
            linestyle=DASHES[nth % len(DASHES)],
            marker=MARKERS[nth % len(MARKERS)],
            markersize=4.5 if len(values) <= 40 else 3,
            linewidth=1.6,
        )
    if timed:
        locator = dates.AutoDateLocator(minticks=3, maxticks=9)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    elif kinds == {int}:
        steps = [1, 2, 5, 10]
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, steps=steps, min_n_ticks=1))
    axes.update_datalim([(0, 0)], updatex=False)
    axes.autoscale_view()
    axes.set(xlabel=axis, ylabel=scale)
    axes.grid(axis="y")
    _legend(figure, list(axes.lines), list(series))
    return figure


def histogram(marks: list[Mark], title: str, axis: str) -> Figure:
    (counts,) = _series(marks).values()
    figure, axes = _chart(title, 4)
    drawn = axes.bar(list(counts), list(counts.values()), color=COLOURS[0])
    if len(counts) <= 20:
        axes.bar_label(drawn, [_figure(n) if n else "" for n in counts.values()], fontsize=8)
    axes.axvline(0, color="#888888", linestyle=":")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(22, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda x, _: f"{x:+.0f}".replace("-", "−") if x else "0")
    axes.yaxis.set_major_locator(ticker.MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=axis, ylabel="occurrences")
    axes.set_xlim(min(0, *counts) - 0.6, max(0, *counts) + 0.6)
    axes.grid(axis="y")
    return figure


def heading(figure: Figure, title: str, **placement: Any) -> None:
    figure.suptitle(title, fontsize=12, color="#222222", wrap="$" not in title, **placement)


def _chart(title: str, height: float) -> tuple[Figure, Axes]:
    figure = Figure((8, height), layout="constrained")
    FigureCanvasAgg(figure)
    heading(figure, title)
    return figure, figure.add_subplot()


def _categories(marks: list[Mark], title: str, scale: str, axis: str, limit: int) -> Figure:
    highest: dict[str, float] = {}
    for _, place, value in marks:
        if value is not None:
            highest[str(place)] = max(value, highest.get(str(place), value))
    order = sorted(highest, key=lambda place: (-highest[place], place))[:limit]
    kept = [(name, str(place), value) for name, place, value in marks if str(place) in order]
    if len(order) < len(highest):
        axis += f" (the highest {len(order)} of {len(highest)})"
    return bars(sorted(kept, key=lambda mark: order.index(mark[1])), title, scale, axis)


def _series(marks: list[Mark]) -> dict[str, dict[Any, float]]:
    series: dict[str, dict[Any, float]] = {}
    for name, place, value in marks:
        series.setdefault(name, {})[place] = math.nan if value is None else value
    return series


def _moment(place: Any) -> Any:
    """A month or day that is written as text, as a date."""
    if isinstance(place, str) and re.fullmatch(r"\d{4}(-\d\d){1,2}", place):
        try:
            return date.fromisoformat(f"{place}-01"[:10])
        except ValueError:
            return place
    return place


def _figure(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _legend(figure: Figure, handles: list[Any], names: list[str]) -> None:
    if len(names) > 1:
        labels = [short(name) for name in names]
        columns = max(1, 80 // (max(map(len, labels)) + 8))
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, handlelength=3)
