"""`plot`: what each kind of picture shows, and saving it."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from collodb.analysis import collocates, measures, ranking, trends, windows
from collodb.errors import CollodbError, UsageError, require
from collodb.query import patterns
from collodb.storage.session import Session

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.figure import Figure

    from collodb.plot.charts import Mark

KINDS = ("cloud", "bars", "network", "trend", "offsets")
LIMITS = {"cloud": 60, "bars": 20, "network": 10, "trend": 25}
MOST = {"cloud": 300, "bars": 200, "network": 30, "trend": 200}
"""Beyond these, a picture cannot be read."""

BRANCHES = 3
"""In a network, the collocates drawn for each collocate."""

_NAMES = {
    "llr": "log-likelihood",
    "pmi": "PMI",
    "freq": "occurrences",
    "doc_freq": "documents",
    "per_million": "occurrences per million words",
}


@dataclass(frozen=True)
class Plot:
    """The options of `plot`."""

    kind: str
    phrases: list[str]
    output: str | os.PathLike[str] | None
    n: int
    measure: str | None
    min_freq: int
    limit: int | None
    word: str | None
    all_words: bool
    window: int | None
    left: int
    right: int
    by: str | None
    per: str | None
    title: str | None
    font: str | os.PathLike[str] | None

    def __post_init__(self) -> None:
        measures.require_choice("KIND", self.kind, KINDS)
        if self.output is not None:
            if Path(self.output).suffix.lower() not in (".png", ".svg", ".pdf"):
                raise UsageError("End --output in .png, .svg or .pdf.")
            if not Path(self.output).expanduser().parent.is_dir():
                raise UsageError(f"Cannot write {self.output}: its folder does not exist.")
        most = MOST.get(self.kind)
        if most and self.limit is not None and not 0 <= self.limit <= most:
            raise UsageError(f"For plot {self.kind}, --limit must be from 0 to {most}.")
        if self.kind == "trend" and self.by is None:
            raise UsageError("plot trend needs --by, as in --by year.")
        if self.kind in ("cloud", "bars") and len(self.nodes) > 1:
            raise UsageError(f"plot {self.kind} takes one phrase at most. Put it in quotes.")
        if self.kind == "network" and len(self.nodes) != 1:
            raise UsageError("plot network takes one word or phrase, as in: network market")
        if self.kind == "offsets" and len(self.nodes) != 2:
            raise UsageError("plot offsets takes two words, as in: offsets knock door")
        require("matplotlib", "plot")

    @property
    def nodes(self) -> list[str]:
        if self.kind == "offsets" and len(self.phrases) == 1:
            return self.phrases[0].rsplit(None, 1)
        if self.kind in ("network", "trend") and not self.phrases and self.word:
            return [self.word]
        return self.phrases

    @property
    def size(self) -> int:
        return LIMITS[self.kind] if self.limit is None else self.limit or MOST[self.kind]


@dataclass(frozen=True)
class Picture:
    """What is to be drawn. It needs the index no more."""

    title: str
    marks: list[Mark]
    scale: str = ""
    """What the values are."""
    axis: str = ""
    """What the places are."""


def gather(session: Session, options: Plot) -> Picture:
    gatherers = {"network": _network, "trend": _trend, "offsets": _offsets}
    picture = gatherers.get(options.kind, _ranking)(session, options)
    if not any(value is not None and value != 0 for _, _, value in picture.marks):
        raise CollodbError(
            "There is nothing to draw. Check the spelling with `collodb kwic`, "
            "or loosen --min-freq, --where or --measure."
        )
    return picture


def draw(picture: Picture, options: Plot) -> Figure:
    import matplotlib

    from collodb.plot import charts, fonts, layouts

    title = picture.title if options.title is None else options.title
    labels = [str(label) for mark in picture.marks for label in mark[:2]]
    families = fonts.covering([title, picture.axis, *labels], options.font)
    with matplotlib.rc_context(charts.STYLE), warnings.catch_warnings():
        matplotlib.rcParams["font.family"] = families
        # `fonts` has said it once, with the remedy.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if options.kind == "cloud":
            figure = layouts.cloud(picture.marks, title)
        elif options.kind == "network":
            figure = layouts.network(picture.marks, title)
        elif options.kind == "offsets":
            figure = charts.histogram(picture.marks, title, picture.axis)
        elif options.kind == "trend":
            figure = charts.trend(picture.marks, title, picture.scale, picture.axis, options.size)
        else:
            figure = charts.bars(picture.marks, title, picture.scale)
        if options.output is None:
            figure.draw_without_rendering()
        else:
            figure.savefig(Path(options.output).expanduser())
    return figure


def _values(rows: pa.Table, measure: str) -> tuple[list[float | None], str]:
    """A measure as something that grows with the evidence, and its name."""
    if measure in measures.P_VALUES:
        name = f"p_{measures.test_of(measure)}"
        return [log and -log for log in rows[f"log10_{name}"].to_pylist()], f"−log10 {name}"
    return rows[measure].to_pylist(), _NAMES.get(measure, measure)


def _near(session: Session, options: Plot, phrase: str, limit: int) -> pa.Table:
    return collocates.collocates(
        session, phrase, options.left, options.right, options.measure or "llr",
        options.min_freq, limit, options.all_words,
    )  # fmt: skip


def _ranking(session: Session, options: Plot) -> Picture:
    measure, subject = options.measure or "llr", "Collocations"
    if options.nodes:
        rows = _near(session, options, options.nodes[0], options.size)
        subject = f"Collocates of “{options.nodes[0]}”"
    else:
        wanted = ranking.Ranking(
            n=options.n, measure=measure, min_freq=options.min_freq, limit=options.size,
            word=options.word, kind=None, all_words=options.all_words, split="last",
            basis="tokens", pos=None, alpha=None, correction="none",
        )  # fmt: skip
        if options.window is None:
            rows = ranking.top(session, wanted)
        else:
            rows = windows.top_pairs(session, wanted, options.window)
            subject = f"Pairs up to {options.window} words apart"
        subject += f" with “{options.word}”" if options.word else ""
    values, scale = _values(rows, measure)
    labels = rows.column(0).to_pylist()
    if options.window is not None:
        labels = [label.replace(" ", " … ") for label in labels]
    marks: list[Mark] = [("", *mark) for mark in zip(labels, values, strict=True)]
    return Picture(f"{subject}, by {scale}", marks, scale)


def _network(session: Session, options: Plot) -> Picture:
    def links(node: str, limit: int) -> list[Mark]:
        rows = _near(session, options, node, limit)
        found = zip(rows.to_pylist(), _values(rows, measure)[0], strict=True)
        return [(node, row["word"], value) for row, value in found if row["freq"] > row["expected"]]

    measure = options.measure or "llr"
    root = patterns.read(session, options.nodes[0]).text
    marks = links(root, options.size)
    for _, word, _ in list(marks):
        further = links(word, BRANCHES + len(root.split()))
        marks += [mark for mark in further if mark[1] not in root.split()][:BRANCHES]
    scale = _NAMES.get(measure, measure)
    return Picture(f"Collocates of “{root}”, and theirs, by {scale}", marks)


def _trend(session: Session, options: Plot) -> Picture:
    measure = options.measure or "per_million"
    rows = trends.trend(session, options.nodes, str(options.by), options.per, measure, None)
    values, scale = _values(rows, measure)
    phrases, axis = rows["ngram"].to_pylist(), rows.column_names[1]
    found = zip(phrases, rows.column(1).to_pylist(), values, strict=True)
    marks = [mark for mark in found if mark[1] is not None]
    subject = f"“{phrases[0]}”" if len(set(phrases)) == 1 else "Phrases"
    return Picture(f"{subject} by {axis}", marks, scale, axis)


def _offsets(session: Session, options: Plot) -> Picture:
    node, word = options.nodes
    rows = collocates.offsets(session, node, word, options.left, options.right)
    marks = [(word, row["offset"], row["freq"]) for row in rows.to_pylist()]
    return Picture(f"Where “{word}” stands near “{node}”", marks, axis=f"words from “{node}”")
