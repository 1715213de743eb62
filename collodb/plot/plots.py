"""`plot`: what each kind of picture shows, and saving it."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from collodb.analysis import collocates, measures, periods, ranking, top, trends
from collodb.errors import CollodbError, UsageError, require
from collodb.export.outputs import replacing
from collodb.query import patterns
from collodb.storage.session import Session

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.figure import Figure

    from collodb.plot.charts import Mark

LIMITS = {"cloud": 60, "bars": 20, "network": 10, "trend": 25}
MOST = {"cloud": 300, "bars": 200, "network": 30, "trend": 200}
"""Beyond these, a picture cannot be read."""

PANELS, PANEL_ROWS = 30, 8
"""Under --by, the most rankings in a picture, and the usual rows in each."""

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
    n: int | None
    measure: str | None
    min_freq: int
    limit: int | None
    word: str | None
    all_words: bool
    window: int | None
    relation: str | None
    pos: str | None
    left: int
    right: int
    by: str | None
    per: str | None
    title: str | None
    dpi: int
    font: str | os.PathLike[str] | None
    where: str | None

    def __post_init__(self) -> None:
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
        if self.by is not None and self.kind not in ("bars", "trend"):
            raise UsageError("--by goes with plot bars and plot trend.")
        periods.require_by(self.by, self.per)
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
        usual = PANEL_ROWS if self.kind == "bars" and self.by else LIMITS[self.kind]
        return usual if self.limit is None else self.limit or MOST[self.kind]

    @property
    def caption(self) -> str:
        """What was left out."""
        parts = {"where": self.where, "tagged": self.pos}
        return "; ".join(f"{name} {value}" for name, value in parts.items() if value)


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
    """`options.where` must be None for a ranking of the whole corpus, as in `top.top`."""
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

    lines = (picture.title if options.title is None else options.title, options.caption)
    title = "\n".join(charts.printable(line) for line in lines if line)
    axis = charts.printable(picture.axis)
    labels = [str(label) for mark in picture.marks for label in mark[:2]]
    families = fonts.covering([title, axis, *labels], options.font)
    with matplotlib.rc_context(charts.STYLE), warnings.catch_warnings():
        matplotlib.rcParams["font.family"] = families
        # `fonts` has said it once, with the remedy.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if options.kind == "cloud":
            figure = layouts.cloud(picture.marks, title)
        elif options.kind == "network":
            figure = layouts.network(picture.marks, title)
        elif options.kind == "offsets":
            figure = charts.histogram(picture.marks, title, axis)
        elif options.kind == "trend":
            figure = charts.trend(picture.marks, title, picture.scale, axis, options.size)
        elif options.by is not None:
            figure = charts.panels(picture.marks, title, picture.scale, axis)
        else:
            figure = charts.bars(picture.marks, title, picture.scale)
        if options.output is None:
            figure.draw_without_rendering()
        else:
            with replacing(options.output) as draft:
                figure.savefig(draft, dpi=options.dpi)
    return figure


def _values(rows: pa.Table, measure: str) -> tuple[list[float | None], str]:
    """A measure as something that grows with the evidence, and its name."""
    if measure in measures.P_VALUES:
        name = f"p_{measures.test_of(measure)}"
        return [log and -log for log in rows[f"log10_{name}"].to_pylist()], f"−log10 {name}"
    return rows[measure].to_pylist(), _NAMES.get(measure, measure)


def _window(options: Plot, limit: int) -> collocates.Window:
    return collocates.Window(
        left=options.left, right=options.right, measure=options.measure or "llr",
        min_freq=options.min_freq, limit=limit, all_words=options.all_words, pos=options.pos,
        by=options.by, per=options.per, where=options.where,
    )  # fmt: skip


def _ranking(session: Session, options: Plot) -> Picture:
    if options.nodes:
        rows = collocates.collocates(session, options.nodes[0], _window(options, options.size))
        subject = f"Collocates of “{options.nodes[0]}”"
    else:
        wanted = ranking.Ranking(
            n=options.n or len((options.pos or "").split()) or 2, measure=options.measure or "llr",
            min_freq=options.min_freq, limit=options.size, word=options.word, pos=options.pos,
            all_words=options.all_words, window=options.window, relation=options.relation,
        )  # fmt: skip
        rows = top.top(session, wanted, options.by, options.per, options.where)
        subject = "Words" if options.n == 1 else "Collocations"
        if options.relation is not None:
            subject = f"Pairs in the relation “{options.relation}”"
        elif options.window is not None:
            subject = f"Pairs up to {options.window} words apart"
        subject += f" with “{options.word}”" if options.word else ""
    measure = options.measure or ("llr" if "llr" in rows.column_names else "freq")
    values, scale = _values(rows, measure)
    label = "wording" if "wording" in rows.column_names else int(options.by is not None)
    labels = rows.column(label).to_pylist()
    if options.window is not None:
        labels = [label.replace(" ", " … ") for label in labels]
    groups, axis = [""] * len(rows), ""
    if options.by is not None:
        groups = ["(none)" if value is None else str(value) for value in rows.column(0).to_pylist()]
        axis = _axis(rows.column_names[0], options)
    if len(set(groups)) > PANELS:
        raise UsageError(
            f"--by gives {len(set(groups))} rankings, and a picture holds {PANELS}. "
            'Group them, as in --by "year // 10 * 10", or choose some with --where.'
        )
    marks: list[Mark] = list(zip(groups, labels, values, strict=True))
    return Picture(f"{subject}, by {scale}", marks, scale, axis)


def _axis(heading: str, options: Plot) -> str:
    return options.per or str(options.by) if heading == "period" else heading


def _network(session: Session, options: Plot) -> Picture:
    def links(node: str, limit: int) -> list[Mark]:
        rows = collocates.collocates(session, node, _window(options, limit), node != root)
        found = zip(rows.to_pylist(), _values(rows, measure)[0], strict=True)
        return [(node, row["word"], value) for row, value in found if row["freq"] > row["expected"]]

    measure = options.measure or "llr"
    root = patterns.read(session, options.nodes)[0].text
    marks = links(root, options.size)
    for _, word, _ in list(marks):
        further = links(word, BRANCHES + len(root.split()))
        marks += [mark for mark in further if mark[1] not in root.split()][:BRANCHES]
    scale = _NAMES.get(measure, measure)
    return Picture(f"Collocates of “{root}”, and theirs, by {scale}", marks)


def _trend(session: Session, options: Plot) -> Picture:
    measure = options.measure or "per_million"
    by = str(options.by)
    rows = trends.trend(session, options.nodes, by, options.per, measure, options.where)
    values, scale = _values(rows, measure)
    phrases, axis = rows["ngram"].to_pylist(), _axis(rows.column_names[1], options)
    found = zip(phrases, rows.column(1).to_pylist(), values, strict=True)
    marks = [mark for mark in found if mark[1] is not None]
    subject = f"“{phrases[0]}”" if len(set(phrases)) == 1 else "Phrases"
    return Picture(f"{subject} by {axis}", marks, scale, axis)


def _offsets(session: Session, options: Plot) -> Picture:
    node, word = options.nodes
    rows = collocates.offsets(session, node, word, _window(options, 0))
    marks = [(word, row["offset"], row["freq"]) for row in rows.to_pylist()]
    return Picture(f"Where “{word}” stands near “{node}”", marks, axis=f"words from “{node}”")
