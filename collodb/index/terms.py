"""The operations that find terms and keyphrases."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from collodb.errors import UsageError
from collodb.index.base import Base, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    ExtraStopwords,
    Kind,
    Limit,
    MinFreq,
    Stopwords,
    Where,
)

if TYPE_CHECKING:
    import pyarrow as pa


class Extracting(Base):
    @operation("terms", "news.duckdb --limit 50 --measure c_value", hide=("n", "kind"))
    def terms(
        self,
        measure: Annotated[
            str, Option("What to rank by: score, c_value, llr, npmi, freq...")
        ] = "score",
        *,
        n: Annotated[int | None, Option("Only terms of this many words.")] = None,
        kind: Kind = None,
        min_freq: MinFreq = 2,
        limit: Limit = 20,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Rank the corpus's terms."""
        from collodb.analysis import measures
        from collodb.terms.terms import terms

        known = ("score", "c_value", *measures.COUNTS, *measures.MEASURES)
        measures.require_choice("--measure", measure, known)
        measures.require_choice("--kind", kind, (None, "open", "compositional"))
        statistic, rows = measures.statistic(measure), measures.row_limit(limit)
        with self._reading(where, stopwords, extra_stopwords) as session:
            return terms(session, measure, statistic, n, kind, min_freq, rows)

    @operation("terms", "news.duckdb articles/a1.txt --limit 5")
    def keyphrases(
        self,
        *ids: Annotated[
            object, Argument("Documents; all if none; - for new text on stdin.", "[ID]...")
        ],
        text: Annotated[
            str | Iterable[str] | None,
            Option("Score this text, without adding it; - for stdin.", stdin=True),
        ] = None,
        limit: Annotated[int, Option("How many for each document; 0 for all.", least=0)] = 10,
        min_freq: Annotated[
            int, Option("Leave out what is rarer than this in the corpus.", least=1)
        ] = 1,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Give each document's best words and phrases."""
        from collodb.analysis.measures import row_limit
        from collodb.terms import keyphrases

        if ids and text is not None:
            raise UsageError("Give document ids or new text, not both.")
        rows = row_limit(limit)
        texts = None if text is None else strings([text])
        with self._reading(where, stopwords, extra_stopwords) as session:
            if texts is not None:
                return keyphrases.of_texts(session, texts, min_freq, rows)
            return keyphrases.of_documents(session, strings(ids) if ids else None, min_freq, rows)
