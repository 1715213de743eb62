"""The methods that rank, score and query."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from collodb.index.base import Base, Words, strings

if TYPE_CHECKING:
    import pyarrow as pa


class Ranking(Base):
    def top(
        self,
        n: int | None = None,
        measure: str = "llr",
        *,
        min_freq: int = 3,
        limit: int = 20,
        word: str | None = None,
        kind: str | None = None,
        all_words: bool = False,
        split: str = "last",
        basis: str = "tokens",
        pos: str | None = None,
        alpha: float | None = None,
        correction: str = "bonferroni",
        window: int | None = None,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """The best collocations of `n` words: 2, or as many as `pos` has tags."""
        from collodb.analysis import ranking

        if n is None:
            n = len(pos.split()) if pos else 2
        options = ranking.Ranking(
            n, measure, min_freq, limit, word, kind, all_words, split, basis, pos, alpha, correction
        )
        with self._reading(where, stopwords, extra_stopwords) as session:
            if window is None:
                return ranking.top(session, options)
            from collodb.analysis.windows import top_pairs

            return top_pairs(session, options, window)

    def score(self, *phrases: str | Iterable[str], where: str | None = None) -> pa.Table:
        """Every measure and p-value for each phrase, and its dispersion."""
        from collodb.analysis.scoring import score

        with self._reading(where) as session:
            return score(session, strings(phrases))

    def query(
        self,
        sql: str,
        parameters: Sequence[Any] | Mapping[str, Any] | None = None,
        *,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """Run one statement that reads. `parameters` bind to its `?` or `$name`."""
        with self._reading(where, stopwords, extra_stopwords) as session:
            return session.select(sql, parameters)
