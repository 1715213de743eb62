"""The methods that give index terms and search."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collodb.errors import UsageError
from collodb.index.base import Base, PathLike, Words, strings

if TYPE_CHECKING:
    import pyarrow as pa

    from collodb.export.exports import Exported
    from collodb.search.queries import Queries
    from collodb.terms.tagging import Tagger


class Retrieving(Base):
    def terms(
        self,
        measure: str = "score",
        *,
        n: int | None = None,
        kind: str | None = None,
        min_freq: int = 2,
        limit: int = 20,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """The corpus's best terms of two or more words, without fragments."""
        from collodb.analysis import measures
        from collodb.terms.terms import terms

        known = ("score", "c_value", *measures.COUNTS, *measures.MEASURES)
        measures.require_choice("--measure", measure, known)
        measures.require_choice("--kind", kind, (None, "open", "compositional"))
        statistic, rows = measures.statistic(measure), measures.row_limit(limit)
        with self._reading(where, stopwords, extra_stopwords) as session:
            return terms(session, measure, statistic, n, kind, min_freq, rows)

    def keyphrases(
        self,
        *ids: object,
        text: str | Iterable[str] | None = None,
        limit: int = 10,
        min_freq: int = 1,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """The `limit` best terms of each document named, or of all, or of each new `text`."""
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

    def tagger(
        self,
        *,
        phrases: Words | None = None,
        min_freq: int = 3,
        threshold: float = 0.3,
        delimiter: str = "_",
        text_field: str | Sequence[str] | None = None,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> Tagger:
        """A function from text to tagged text, frozen on `phrases` or on the corpus's as of now."""
        from collodb.storage.settings import Settings
        from collodb.terms import tag_files, tagging, terms

        if isinstance(phrases, str | os.PathLike):
            phrases = tag_files.read_phrases(phrases)
        with self._reading(where, stopwords, extra_stopwords) as session:
            settings = Settings.load(session)
            if phrases is None:
                phrases = terms.phrase_list(session, min_freq, threshold)
        fields = strings([text_field or dict.fromkeys([*settings.text_fields, "text"])])
        return tagging.Tagger(list(phrases), settings.tokenizer(), delimiter, fields)

    def tag(self, text: str | Iterable[Any], **options: Any) -> Any:
        """A string with its phrases joined; for several strings or dicts, an iterator of them.

        The options are those of `tagger`, which is quicker for more than one call.
        """
        tagger = self.tagger(**options)
        return tagger(text) if isinstance(text, str) else tagger.each(text)

    def search(
        self,
        query: str | None = None,
        *,
        queries: Queries | None = None,
        expand: bool = False,
        limit: int | None = None,
        snippet: bool = True,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> pa.Table:
        """The best documents by BM25: 10 for a `query`, or 1,000 for each of `queries`."""
        from collodb.analysis.measures import row_limit
        from collodb.search.queries import read
        from collodb.search.search import search

        if (query is None) == (queries is None):
            raise UsageError("Give either a query or --queries FILE.")
        texts = {"1": str(query)} if queries is None else read(queries)
        rows = row_limit((10 if queries is None else 1000) if limit is None else limit)
        with self._reading(where, stopwords, extra_stopwords) as session:
            hits = search(session, texts, rows, expand, snippet)
        return hits.drop_columns("query_id") if queries is None else hits

    def export(
        self,
        kind: str,
        output: PathLike | None = None,
        *,
        limit: int | None = None,
        min_freq: int | None = None,
        threshold: float | None = None,
        values: str | None = None,
        index: str | None = None,
        field: str | None = None,
        since: int | None = None,
        upsert: bool = False,
        delete: bool = False,
        relation: str | Sequence[str] | None = None,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> Exported:
        """Write a "matrix", "synonyms", "elasticsearch" lines, "phrases" or "parquet" files."""
        from collodb.export.exports import Export, export

        options = Export(
            kind=kind,
            output=None if output is None else Path(output).expanduser(),
            limit=limit,
            min_freq=min_freq,
            threshold=threshold,
            values=values,
            index=index,
            field=field,
            since=since,
            upsert=upsert or None,
            delete=delete or None,
            relation=strings([relation]) if relation else None,
        )
        with self._reading(where, stopwords, extra_stopwords) as session:
            return export(session, options)
