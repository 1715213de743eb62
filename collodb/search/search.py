"""`search`: ranked documents for queries, with exact phrases and snippets."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collodb.errors import no_document
from collodb.query import conditions, matcher, scope
from collodb.search import bm25, feedback, quotes
from collodb.search.corpus import Corpus
from collodb.search.queries import Query, parse
from collodb.search.snippets import snippets
from collodb.storage.session import Session
from collodb.storage.settings import Settings

BATCH = 200
"""Queries that share one reading of the postings."""

SCHEMA = pa.schema(
    {
        "query_id": pa.string(),
        "rank": pa.int64(),
        "doc_id": pa.string(),
        "score": pa.float64(),
        "snippet": pa.string(),
    }
)

_log = logging.getLogger(__name__)


class Answer(NamedTuple):
    rows: pa.Table
    total: int
    """How many there would be without a limit."""


@dataclass(frozen=True)
class Search:
    limit: int | None
    expand: bool
    snippet: bool
    where: str | None

    def texts(self, session: Session, texts: dict[str, str]) -> pa.Table:
        names, answers = list(texts), []
        with self._corpus(session) as corpus:
            for start in range(0, len(names), BATCH):
                some = names[start : start + BATCH]
                batch = dict(zip(some, parse([texts[name] for name in some], corpus), strict=True))
                answers.append(self._answer(corpus, batch, len(names) > 1))
                corpus.postings.clear()
        return self._table(answers)

    def like(self, session: Session, doc_id: str) -> pa.Table:
        """The document itself need not meet the condition."""
        found = session.execute(
            "select doc, language from _collodb.documents where doc_id = $id", id=doc_id
        ).to_pylist()
        if not found:
            raise no_document([doc_id])
        words = feedback.read(session, np.array([found[0]["doc"]]))
        with self._corpus(session) as corpus:
            query = feedback.like(corpus, found[0]["doc"], found[0]["language"], words)
            return self._table([self._answer(corpus, {"1": query}, False)])

    def _table(self, answers: list[Answer]) -> pa.Table:
        rows = pa.concat_tables([SCHEMA.empty_table(), *(answer.rows for answer in answers)])
        total = sum(answer.total for answer in answers)
        rows = rows.combine_chunks().replace_schema_metadata({"hits": str(total)})
        return rows if self.snippet else rows.drop_columns("snippet")

    @contextmanager
    def _corpus(self, session: Session) -> Iterator[Corpus]:
        settings = Settings.load(session)
        if self.where is None:
            yield Corpus(session, settings)
            return
        conditions.choose(session, self.where, "chosen")
        if settings.distinct_sentences or settings.normalize == "lemma":
            # Which copy of a sentence counts, and which lemmas a form has, depend on the others.
            with scope.subcorpus(session, "temp.chosen"):
                yield Corpus(session, settings)
        else:
            session.run("search/narrow")
            yield Corpus(session, settings, "temp.searched")

    def _answer(self, corpus: Corpus, named: dict[str, Query], are_many: bool) -> Answer:
        quoting = quotes.holding(corpus, list(named.values()))
        queries = [
            quotes.bound(q, quoting, name if are_many else None) for name, q in named.items()
        ]
        placed = self.limit if self.snippet else bm25.DEPTH
        if self.expand:
            queries = feedback.focused(corpus, queries)
            first = bm25.rank(corpus, queries, feedback.HITS).hits
            asked, queries = queries, feedback.expanded(corpus, queries, first)
        found, places, total = bm25.rank(corpus, queries, self.limit, placed)
        if self.expand:
            found = [
                hits if query is plain else feedback.led(before, hits)[: self.limit]
                for plain, query, before, hits in zip(asked, queries, first, found, strict=True)
            ]
        shown = snippets(corpus, places, queries, found, quoting) if self.snippet else None
        if not (total or are_many or any(query.quoted for query in queries)):
            _log.warning("%s", self._cause(corpus, queries[0]))
        tables = []
        for name, hits in zip(named, found, strict=True):
            size = len(hits)
            lines = next(shown) if shown else pa.nulls(size, pa.string())
            columns = [pa.repeat(name, size), np.arange(size) + 1, hits["doc_id"], hits["score"]]
            tables.append(pa.table([*columns, lines], schema=SCHEMA))
        return Answer(pa.concat_tables(tables), total)

    def _cause(self, corpus: Corpus, query: Query) -> str:
        """Why a query has no hits."""
        if not corpus.size:
            return "The index is empty." if self.where is None else "--where chose no document."
        if not query.words:
            return "There is no word to search for."
        which = "document" if query.source is None else "other document"
        chosen = "" if self.where is None else " that --where chose"
        unknown = [term.part for term in query.words if not corpus.matches[term]]
        hint = matcher.suggestion(corpus.session, unknown[0]) if unknown else ""
        return f"No {which}{chosen} has any of the words.{hint or ' Try others.'}"
