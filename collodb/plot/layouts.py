"""The pictures made of labels: clouds and networks.

Labels are measured and placed in points, and the figure is then cut to fit them. So none is
dropped or shrunk, and none overlaps another.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.typing import NDArray

from collodb.errors import require
from collodb.plot.charts import COLOURS, Mark, heading, short

Points = NDArray[np.float64]

MARGIN, HEADING, NARROWEST = 14, 26, 460


def cloud(marks: list[Mark], title: str) -> Figure:
    """The best phrase in the middle, and each next one at the nearest free place on a spiral."""
    marks = [mark for mark in marks if mark[2] is not None]
    figure, axes = _sheet()
    sizes = 10 + 26 * np.sqrt(_shares(marks))
    labels = [_label(axes, mark[1], fontsize=size) for mark, size in zip(marks, sizes, strict=True)]
    halves = _halves(labels) + np.array([5, 1.5])
    reach = np.sqrt(halves.prod(axis=1).sum()) * 2 + halves.max()
    steps = np.arange(40_000)
    angles = steps * np.pi * (3 - np.sqrt(5))
    spiral = np.column_stack([1.7 * np.cos(angles), np.sin(angles)])
    spiral *= (reach * np.sqrt(steps / len(steps)))[:, None]
    centres = np.zeros_like(halves)
    for nth in range(1, len(labels)):
        free = spiral
        for centre, half in zip(centres[:nth], halves[:nth] + halves[nth], strict=True):
            gaps = abs(free - centre)
            free = free[(gaps[:, 0] >= half[0]) | (gaps[:, 1] >= half[1])]
        centres[nth] = free[0]
    for label, ink in zip(labels, _inks(centres, halves), strict=True):
        label.set_color(COLOURS[ink])
    _fit(figure, axes, labels, centres, halves, title)
    return figure


def network(marks: list[Mark], title: str) -> Figure:
    """Each mark links a word to a collocate. The first one starts from the word in the middle."""
    networkx = require("networkx", "plot")
    root = marks[0][0]
    inner = {word for node, word, _ in marks if node == root}
    graph = networkx.Graph()
    for (node, word, _), share in zip(marks, _shares(marks), strict=True):
        if node != word and not graph.has_edge(node, word):
            graph.add_edge(node, word, share=share, length=1.5 if node == root else 1)
    graph.add_node(root)
    figure, axes = _sheet()
    labels = [_node(axes, word, 0 if word == root else 1 if word in inner else 2) for word in graph]
    halves = _halves(labels) + np.array([11, 10])
    places = networkx.kamada_kawai_layout(graph, weight="length")
    stretch = np.array([70, 48]) * np.sqrt(len(graph))
    centres = _parted(np.array([places[word] for word in graph]) * stretch, halves)
    numbered = networkx.convert_node_labels_to_integers(graph)
    _untangle(centres, halves, np.array(numbered.edges, int).reshape(-1, 2))
    at = dict(zip(graph, centres, strict=True))
    for node, word, share in graph.edges(data="share"):
        colour = "#6fa0cf" if root in (node, word) else "#c4c4c4"
        ends = np.array([at[node], at[word]])
        axes.plot(*ends.T, "-", color=colour, linewidth=0.8 + 3.5 * np.sqrt(share), zorder=1)
    _fit(figure, axes, labels, centres, halves, title)
    return figure


def _shares(marks: list[Mark]) -> Points:
    """Each value between the lowest, as 0, and the highest, as 1."""
    values = np.array([value or 0 for _, _, value in marks], float)
    span = np.ptp(values)
    return (values - values.min()) / span if span else np.full(len(values), 0.2)


def _sheet() -> tuple[Figure, Axes]:
    figure = Figure()
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    return figure, axes


def _label(axes: Axes, text: str, **style: object) -> Text:
    label = axes.text(0, 0, short(text), ha="center", va="center")
    label.set(**style)
    return label


def _node(axes: Axes, word: str, depth: int) -> Text:
    ink, paper = [("white", COLOURS[0]), ("#082f55", "#d9e8f6"), ("#333333", "white")][depth]
    box = {"boxstyle": "round,pad=0.3", "facecolor": paper, "edgecolor": "none"}
    return _label(axes, word, fontsize=(16, 12, 10)[depth], color=ink, bbox=box)


def _halves(labels: list[Text]) -> Points:
    """Half of each label's width and height."""
    pixels = np.array([label.get_window_extent().size for label in labels])
    figure = labels[0].figure
    assert figure is not None
    return pixels * 72 / figure.dpi / 2


def _inks(centres: Points, halves: Points) -> list[int]:
    """For each label the colour that is farthest away, lest two phrases read as one."""
    gaps = (abs(centres[:, None] - centres) - halves[:, None] - halves).clip(0).sum(axis=2)
    # Neighbours on one line run together more readily than those above and below.
    gaps += abs(centres[:, None, 1] - centres[:, 1])
    inks: list[int] = []
    for row in gaps:
        earlier, used = row[: len(inks)], np.array(inks)
        inks.append(int(np.argmax([earlier[used == ink].min(initial=1e9) for ink in range(5)])))
    return inks


def _untangle(centres: Points, halves: Points, edges: NDArray[np.int_]) -> None:
    """Move labels off the lines that pass behind them, which would read as links."""
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    moves = [r * np.array([np.cos(a), np.sin(a)]) for r in (12, 25, 45, 70) for a in turns]
    for node in [*range(len(centres) - 1, 0, -1)] * 3:
        home, others = centres[node].copy(), np.arange(len(centres)) != node
        best, fewest = home, _crossings(centres, halves, edges, node)
        for move in moves:
            if not fewest:
                break
            centres[node] = home + move
            if (abs(centres - centres[node]) < halves + halves[node]).all(axis=1)[others].any():
                continue
            if (count := _crossings(centres, halves, edges, node)) < fewest:
                best, fewest = home + move, count
        centres[node] = best


def _crossings(centres: Points, halves: Points, edges: NDArray[np.int_], node: int) -> int:
    """How often a node's lines pass behind other labels, or other lines behind its own."""
    own = (edges == node).any(axis=1)
    at_end = (edges[:, :, None] == np.arange(len(centres))).any(axis=1)
    line, label = np.nonzero((own[:, None] | (np.arange(len(centres)) == node)) & ~at_end)
    start, end = (
        (centres[edges[line, side]] - centres[label]) / (halves[label] - 4) for side in (0, 1)
    )
    # At this scale a label is the unit circle: find each line's nearest point to its middle.
    along = end - start
    share = (-(start * along).sum(axis=1) / (along * along).sum(axis=1)).clip(0, 1)
    return int((np.hypot(*(start + share[:, None] * along).T) < 1.15).sum())


def _parted(centres: Points, halves: Points) -> Points:
    """Push overlapping boxes apart the shorter way, and widen the whole until none is left."""
    needed = halves[:, None] + halves
    # Boxes with the same centre would have no way to go.
    centres = centres + np.arange(len(centres))[:, None] * 1e-3
    while True:
        for _ in range(30):
            apart = centres[:, None] - centres
            overlap = needed - abs(apart)
            clash = (overlap > 0).all(axis=2) & ~np.eye(len(centres), dtype=bool)
            if not clash.any():
                return centres
            shorter = overlap == overlap.min(axis=2, keepdims=True)
            centres += (np.sign(apart) * (overlap / 2 + 0.5) * shorter * clash[..., None]).sum(1)
        centres *= 1.05


def _fit(
    figure: Figure, axes: Axes, labels: list[Text], centres: Points, halves: Points, title: str
) -> None:
    for label, (x, y) in zip(labels, centres, strict=True):
        label.set_position((x, y))
    low, high = (centres - halves).min(axis=0) - MARGIN, (centres + halves).max(axis=0) + MARGIN
    spare = max(NARROWEST - (high[0] - low[0]), 0) / 2
    low, high = low - (spare, 0), high + np.array([spare, HEADING * len(title.splitlines())])
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    figure.set_size_inches(*(high - low) / 72)
    heading(figure, title, y=1 - 10 / (high[1] - low[1]))
