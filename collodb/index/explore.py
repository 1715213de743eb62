"""The methods that explore a corpus."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from collodb.index.base import Base, PathLike, Words, strings

if TYPE_CHECKING:
    from datetime import date

    import pyarrow as pa
    from matplotlib.figure import Figure


class Exploring(Base):
    def collocates(
        self,
        phrase: str,
        *,
        left: int = 5,
        right: int = 5,
        measure: str = "llr",
        min_freq: int = 3,
        limit: int = 20,
        all_words: bool = False,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """The words seen within `left` and `right` words of a phrase, in its sentence."""
        from collodb.analysis.collocates import collocates

        with self._reading(where, stopwords, extra_stopwords) as session:
            return collocates(session, phrase, left, right, measure, min_freq, limit, all_words)

    def kwic(
        self,
        phrase: str,
        *,
        left: int = 6,
        right: int = 6,
        sort: str = "document",
        limit: int = 20,
        where: str | None = None,
    ) -> pa.Table:
        """Concordance lines, in which `*` is any one word.

        The number of hits before the limit is in `table.schema.metadata[b"hits"]`.
        """
        from collodb.analysis.concordance import kwic

        # A concordance needs no counts, so it picks the documents without recounting them.
        with self._reading() as session:
            return kwic(session, phrase, left, right, sort, limit, where)

    def compare(
        self,
        where: str | None = None,
        against: str | None = None,
        *,
        since: int | str | date | None = None,
        n: int | None = None,
        measure: str = "llr",
        min_freq: int = 3,
        limit: int = 20,
        all_words: bool = False,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """The words and phrases that mark some documents against others, or against the rest.

        `since` is a commit or a time: what came after it is set against what came before.
        """
        from collodb.analysis.comparison import compare

        with self._reading(None, stopwords, extra_stopwords) as session:
            return compare(session, where, against, since, n, measure, min_freq, limit, all_words)

    def trend(
        self,
        *phrases: str | Iterable[str],
        by: str,
        per: str | None = None,
        measure: str | None = None,
        where: str | None = None,
    ) -> pa.Table:
        """Each phrase's count, rate and association for each value of a field or expression.

        `per` is "year", "month" or "day", for a field that holds dates.
        """
        from collodb.analysis.trends import trend

        with self._reading() as session:
            return trend(session, strings(phrases), by, per, measure, where)

    def plot(
        self,
        kind: str,
        *phrases: str | Iterable[str],
        output: PathLike | None = None,
        n: int = 2,
        measure: str | None = None,
        min_freq: int = 3,
        limit: int | None = None,
        word: str | None = None,
        all_words: bool = False,
        window: int | None = None,
        left: int = 5,
        right: int = 5,
        by: str | None = None,
        per: str | None = None,
        title: str | None = None,
        font: PathLike | None = None,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> Figure:
        """Draw a "cloud", "bars", "network", "trend" or "offsets", and save it to any `output`."""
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
