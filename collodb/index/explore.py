"""The operations that explore a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal

from collodb.errors import UsageError
from collodb.index.base import Base, PathLike, Words, strings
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

    from collodb.storage.session import Session


Phrase = Annotated[
    str, Argument('A word, phrase or pattern: econom*, take|make, [lemma="take"].', "PHRASE")
]
Left = Annotated[int, Option("Words before the phrase.", least=0, most=100)]
Right = Annotated[int, Option("Words after the phrase.", least=0, most=100)]
By = Annotated[
    str | None, Option("Rank within each value of a field, or of SQL on the fields.", "FIELD")
]
Per = Annotated[Literal["year", "month", "week", "day"] | None, Option("Group a field's dates.")]
Relation = Annotated[
    str | None, Option("A grammatical relation, such as object, modifier or particle.", "NAME")
]

_BY = Option("A metadata field, or SQL on the fields.", "FIELD")
_MARGINS = ("left_freq", "right_freq", "total")


class Exploring(Base):
    @operation(
        "explore", "news.duckdb market --left 2 --right 0", hide=("node_freq", "left_freq", "total")
    )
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
        pos: Annotated[
            str | None, Option("Only words with this tag, as in ADJ|VERB.", "TAG")
        ] = None,
        by: By = None,
        per: Per = None,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Rank the words seen near a phrase, in its sentence."""
        from collodb.analysis.collocates import Window, collocates

        with self._choosing(where, stopwords, extra_stopwords) as (session, condition):
            window = Window(
                left=left, right=right, measure=measure, min_freq=min_freq, limit=limit,
                all_words=all_words, pos=pos, by=by, per=per, where=condition,
            )  # fmt: skip
            return collocates(session, phrase, window)

    @operation("explore", "news.duckdb decision --pos NOUN", hide=("pos", *_MARGINS))
    def sketch(
        self,
        word: Annotated[str, Argument("A lemma, or a form of one.", "WORD")],
        *,
        pos: Annotated[
            str | None, Option("The word only with this tag, as in NOUN.", "TAG")
        ] = None,
        against: Annotated[str | None, Option("Set it beside another word.", "WORD")] = None,
        relation: Relation = None,
        min_freq: Annotated[
            int | None,
            Option("Leave out what is rarer.  [default: 1 to 4, as the word is frequent]", least=1),
        ] = None,
        limit: Annotated[int, Option("How many rows for each relation; 0 for all.", least=0)] = 10,
        all_words: Annotated[bool, Option("Keep pronouns, numbers and the like.")] = False,
        where: Where = None,
    ) -> pa.Table:
        """List a word's collocates by grammatical relation."""
        from collodb.analysis.sketches import sketch

        with self._choosing(where) as (session, condition):
            return sketch(
                session, word, pos, against, relation, min_freq, limit, all_words, condition
            )

    @operation(
        "explore", 'news.duckdb "make * decision" --sort right', hide=("sentence", "position")
    )
    def kwic(
        self,
        phrase: Phrase,
        *,
        left: Annotated[
            int | None, Option("Words before the phrase.  [default: 6]", least=0, most=100)
        ] = None,
        right: Annotated[
            int | None, Option("Words after the phrase.  [default: 6]", least=0, most=100)
        ] = None,
        sort: Annotated[
            Literal["document", "left", "right", "node", "example"],
            Option("The order of the lines; example puts good dictionary examples first."),
        ] = "document",
        limit: Limit = 20,
        near: Annotated[
            str | None, Option("Only hits within 5 words of this, or --left and --right.", "WORD")
        ] = None,
        relation: Relation = None,
        sample: Annotated[
            int | None, Option("This many hits at random, in place of --limit.", "N", least=1)
        ] = None,
        seed: Annotated[int, Option("Another seed gives another sample.")] = 0,
        show: Annotated[Sequence[str] | str, Option("Add a field as a column.", "FIELD")] = (),
        cross_sentences: Annotated[bool, Option("Let the context go past the sentence.")] = False,
        where: Where = None,
    ) -> pa.Table:
        """Show a phrase or pattern in its contexts.

        The number of hits before the limit is in `table.schema.metadata[b"hits"]`.
        """
        from collodb.analysis.concordance import Concordance, kwic

        with self._choosing(where) as (session, condition):
            options = Concordance(
                left=left, right=right, sort=sort, limit=limit, near=near, relation=relation,
                sample=sample, seed=seed, show=strings([show or ()]),
                cross_sentences=cross_sentences, where=condition,
            )  # fmt: skip
            return kwic(session, phrase, options)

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
        reference: Annotated[
            PathLike | None, Option("Set the documents against another index.", "INDEX")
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
        from collodb.analysis.comparison import Keyness, compare, compare_indexes

        options = Keyness(n, measure, min_freq, limit, all_words)
        if reference is None:
            with self._reading(None, stopwords, extra_stopwords) as session:
                return compare(session, where, against, since, options)
        if since is not None:
            raise UsageError("Give --since or --reference, not both.")
        with (
            self._reading(where, stopwords, extra_stopwords) as session,
            Exploring(reference, wait=self.wait)._reading(against) as other,
        ):
            return compare_indexes(session, other, options)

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

        with self._choosing(where) as (session, condition):
            return trend(session, strings(phrases), by, per, measure, condition)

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
        n: Annotated[
            int | None, Option("Words in a phrase.  [default: 2]", least=1, most=5)
        ] = None,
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
        relation: Relation = None,
        pos: Annotated[
            str | None, Option("Only these tags, as in collocates or top.", "TAGS")
        ] = None,
        left: Left = 5,
        right: Right = 5,
        by: Annotated[str | None, _BY] = None,
        per: Per = None,
        title: Annotated[str | None, Option("A heading in place of the usual one.")] = None,
        dpi: Annotated[int, Option("Dots per inch of a PNG.", least=30, most=1200)] = 130,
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
            relation, pos, left, right, by, per, title, dpi, font, where,
        )  # fmt: skip
        recount = not options.nodes and by is None
        with self._choosing(where, stopwords, extra_stopwords, recount) as (session, condition):
            picture = plots.gather(session, replace(options, where=condition))
        return plots.draw(picture, options)

    @contextmanager
    def _choosing(
        self,
        where: str | None,
        stopwords: Words | None = None,
        extra: Words | None = None,
        recount: bool = False,
    ) -> Iterator[tuple[Session, str | None]]:
        """A session, and the condition that the matcher still has to apply, which needs no recount.

        Where repeated sentences count once, the chosen documents decide which copy that is.
        """
        from collodb.storage.settings import Settings

        with self._reading(None, stopwords, extra) as session:
            if where is None or not (recount or Settings.load(session).distinct_sentences):
                yield session, where
                return
        with self._reading(where, stopwords, extra) as session:
            yield session, None
