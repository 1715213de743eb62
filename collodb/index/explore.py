"""The operations that explore a corpus."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal

from collodb.index.base import Base, PathLike, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    AllWords,
    ExtraStopwords,
    Limit,
    Measure,
    MinFreq,
    Stopwords,
    Where,
)

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.figure import Figure


Phrase = Annotated[str, Argument("A word or phrase; * is any one word.", "PHRASE")]
Left = Annotated[int, Option("Words before the phrase.")]
Right = Annotated[int, Option("Words after the phrase.")]
Per = Annotated[Literal["year", "month", "day"] | None, Option("Group a field's dates.")]

_BY = Option("A metadata field, or SQL on the fields.", "FIELD")
_MARGINS = ("left_freq", "right_freq", "total")


class Exploring(Base):
    @operation("explore", "news.duckdb market --left 2 --right 0", hide=("left_freq", "total"))
    def collocates(
        self,
        phrase: Phrase,
        *,
        left: Left = 5,
        right: Right = 5,
        measure: Measure = "llr",
        min_freq: MinFreq = 3,
        limit: Limit = 20,
        all_words: AllWords = False,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Rank the words seen near a phrase, in its sentence."""
        from collodb.analysis.collocates import collocates

        with self._reading(where, stopwords, extra_stopwords) as session:
            return collocates(session, phrase, left, right, measure, min_freq, limit, all_words)

    @operation(
        "explore", 'news.duckdb "make * decision" --sort right', hide=("sentence", "position")
    )
    def kwic(
        self,
        phrase: Phrase,
        *,
        left: Left = 6,
        right: Right = 6,
        sort: Annotated[
            Literal["document", "left", "right", "node"], Option("The order of the lines.")
        ] = "document",
        limit: Limit = 20,
        where: Where = None,
    ) -> pa.Table:
        """Show a phrase in its contexts.

        The number of hits before the limit is in `table.schema.metadata[b"hits"]`.
        """
        from collodb.analysis.concordance import kwic

        # A concordance needs no counts, so it picks the documents without recounting them.
        with self._reading() as session:
            return kwic(session, phrase, left, right, sort, limit, where)

    @operation("explore", 'news.duckdb --where "year >= 2020"', hide=("n", "expected", *_MARGINS))
    def compare(
        self,
        where: Annotated[str | None, Option("The documents to describe.", "SQL")] = None,
        against: Annotated[
            str | None, Option("Those to set them against.  [default: the rest]", "SQL")
        ] = None,
        *,
        since: Annotated[
            int | str | date | None,
            Option("Describe what came after a commit or UTC time.", "WHEN"),
        ] = None,
        n: Annotated[int | None, Option("Words in a phrase.  [default: any]", least=1)] = None,
        measure: Annotated[str, Option("What to rank by: llr, log_ratio, freq...")] = "llr",
        min_freq: MinFreq = 3,
        limit: Limit = 20,
        all_words: AllWords = False,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Rank the words and phrases that mark some documents.

        `since` is a commit or a time: what came after it is set against what came before.
        """
        from collodb.analysis.comparison import compare

        with self._reading(None, stopwords, extra_stopwords) as session:
            return compare(session, where, against, since, n, measure, min_freq, limit, all_words)

    @operation(
        "explore",
        'news.duckdb "stock market" "interest rate" --by year',
        hide=("expected", *_MARGINS),
    )
    def trend(
        self,
        *phrases: Annotated[str | Iterable[str], Argument("Words or phrases.", "PHRASE...")],
        by: Annotated[str, _BY],
        per: Per = None,
        measure: Annotated[str | None, Option("One more measure to show.")] = None,
        where: Where = None,
    ) -> pa.Table:
        """Follow phrases across years, months or categories."""
        from collodb.analysis.trends import trend

        with self._reading() as session:
            return trend(session, strings(phrases), by, per, measure, where)

    @operation("explore", "news.duckdb network market --output market.png", only="cli")
    def plot(
        self,
        kind: Annotated[
            Literal["cloud", "bars", "network", "trend", "offsets"],
            Argument("cloud, bars, network, trend or offsets.", "KIND"),
        ],
        *phrases: Annotated[
            str | Iterable[str],
            Argument(
                "A word for network, a pair for offsets, any phrases for trend.", "[PHRASE]..."
            ),
        ],
        output: Annotated[
            PathLike | None,
            Option("A .png, .svg or .pdf file.", "FILE", flags=("--output", "-o"), required=True),
        ] = None,
        n: Annotated[int, Option("Words in a phrase.")] = 2,
        measure: Annotated[
            str | None, Option("What to show.  [default: llr; per_million for trend]")
        ] = None,
        min_freq: MinFreq = 3,
        limit: Annotated[
            int | None, Option("How many phrases.  [default: cloud 60, bars 20, network 10]")
        ] = None,
        word: Annotated[str | None, Option("Only phrases that hold this word.")] = None,
        all_words: AllWords = False,
        window: Annotated[int | None, Option("Show pairs up to this many words apart.")] = None,
        left: Left = 5,
        right: Right = 5,
        by: Annotated[str | None, _BY] = None,
        per: Per = None,
        title: Annotated[str | None, Option("A heading in place of the usual one.")] = None,
        font: Annotated[PathLike | None, Option("A font's name or file.")] = None,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> Figure:
        """Draw a cloud, a ranking, a network, a trend or a pair's distances."""
        from collodb.export.outputs import guard
        from collodb.plot import plots

        if output is not None:
            guard(output, self.path)
        options = plots.Plot(
            kind, strings(phrases), output, n, measure, min_freq, limit, word, all_words, window,
            left, right, by, per, title, font,
        )  # fmt: skip
        with self._reading(where, stopwords, extra_stopwords) as session:
            picture = plots.gather(session, options)
        return plots.draw(picture, options)
