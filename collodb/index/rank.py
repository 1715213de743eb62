"""The operations that rank, score and query."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from collodb.index.base import Base, strings
from collodb.index.explore import By, Per, Relation
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    AllWords,
    ExtraStopwords,
    Kind,
    Limit,
    Measure,
    MinFreq,
    Stopwords,
    Where,
)

if TYPE_CHECKING:
    import pyarrow as pa


class Ranking(Base):
    @operation(
        "collocations",
        "news.duckdb -n 3 --measure pmi --min-freq 20",
        hide=("n", "doc_freq", "total", "kind", "expected"),
    )
    def top(
        self,
        n: Annotated[
            int | None,
            Option("Words in a phrase; 1 for a word list.  [default: 2]", least=1, most=5),
        ] = None,
        measure: Measure = "llr",
        *,
        min_freq: MinFreq = 3,
        min_docs: Annotated[
            int | None, Option("Leave out what fewer documents have.", least=1)
        ] = None,
        max_docs: Annotated[
            int | None, Option("Leave out what more documents have.", least=1)
        ] = None,
        limit: Limit = 20,
        word: Annotated[str | None, Option("Only phrases that hold this word.")] = None,
        kind: Kind = None,
        all_words: AllWords = False,
        split: Annotated[
            Literal["last", "weakest"],
            Option("Cut a phrase before its last word, or where weakest."),
        ] = "last",
        basis: Annotated[
            Literal["tokens", "positions"], Option("Count margins over words, or n-gram positions.")
        ] = "tokens",
        pos: Annotated[str | None, Option('Parts of speech, as in "ADJ NOUN|PROPN".')] = None,
        alpha: Annotated[
            float | None, Option("Only phrases whose p_llr passes this level.")
        ] = None,
        correction: Annotated[
            Literal["bonferroni", "none"], Option("How --alpha allows for the many tests.")
        ] = "bonferroni",
        window: Annotated[int | None, Option("Rank pairs up to this many words apart.")] = None,
        relation: Relation = None,
        by: By = None,
        per: Per = None,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Rank collocations.

        They have `n` words: 2, or as many as `pos` has tags.
        """
        from collodb.analysis import ranking, top

        if n is None:
            n = len(pos.split()) if pos else 2
        options = ranking.Ranking(
            n, measure, min_freq, limit, word, kind, all_words, split, basis, pos, alpha,
            correction, min_docs, max_docs, window, relation,
        )  # fmt: skip
        with self._reading(where if by is None else None, stopwords, extra_stopwords) as session:
            return top.top(session, options, by, per, where)

    @operation(
        "collocations", 'news.duckdb "stock market" "cure for cancer"', hide=("n",), sideways=True
    )
    def score(
        self,
        *phrases: Annotated[str | Iterable[str], Argument("Words or phrases.", "PHRASE...")],
        where: Where = None,
    ) -> pa.Table:
        """Give every measure for some phrases."""
        from collodb.analysis.scoring import score

        with self._reading(where) as session:
            return score(session, strings(phrases))

    @operation(
        "collocations", 'news.duckdb "from significance where n = 2 and ngram = ?" "stock market"'
    )
    def query(
        self,
        sql: Annotated[str, Argument("One statement that reads.", "SQL")],
        parameters: Annotated[
            Sequence[Any] | Mapping[str, Any] | None,
            Argument("A value for each ?.", "[VALUE]...", flags=("--param", "-p")),
        ] = None,
        *,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Run SQL on the views.

        `parameters` bind to its `?` or `$name`.
        """
        with self._reading(where, stopwords, extra_stopwords) as session:
            return session.select(sql, parameters)
