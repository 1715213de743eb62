"""The operations that search, and that join phrases for other search engines."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict, Unpack

from collodb.errors import UsageError
from collodb.index.base import Base, PathLike, Words, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    ExtraStopwords,
    Limit,
    Stopwords,
    Where,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from collodb.tagging.tagger import Tagger, Taggers


class TagOptions(TypedDict, total=False):
    """What `tagger`, `tag` and `tag_files` all take."""

    phrases: Annotated[Words | None, Option("Join this file's phrases, not the corpus's.", "FILE")]
    min_freq: Annotated[int, Option("Leave out what is rarer than this.  [default: 3]", least=1)]
    threshold: Annotated[float, Option("Join terms from this normalised PMI.  [default: 0.3]")]
    delimiter: Annotated[str, Option("What joins the words.  [default: _]")]
    text_field: Annotated[str | Sequence[str] | None, Option("A field with text; repeatable.")]
    where: Where
    stopwords: Stopwords
    extra_stopwords: ExtraStopwords


class Searching(Base):
    @operation(
        "search",
        """news.duckdb '"interest rate" inflation' --where "year >= 2020\"""",
        formats=("trec",),
    )
    def search(
        self,
        query: Annotated[str | None, Argument('Words, and "exact phrases".', "[QUERY]")] = None,
        *,
        queries: Annotated[
            PathLike | Mapping[Any, str] | Iterable[Any] | None,
            Option("JSON lines with id and text, in place of QUERY.", "FILE"),
        ] = None,
        like: Annotated[
            str | None, Option("Find documents like this one, in place of QUERY.", "ID")
        ] = None,
        expand: Annotated[bool, Option("Add words and phrases from the best hits.")] = False,
        limit: Annotated[
            int | None,
            Option("Hits for each query; 0 for all.  [default: 10; 1000 with --queries]", least=0),
        ] = None,
        snippet: Annotated[bool, Option("Show the best sentence of each hit.")] = True,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Find documents by BM25 over stemmed words and phrases."""
        from collodb.search.queries import read
        from collodb.search.search import Search

        if sum(given is not None for given in (query, queries, like)) != 1:
            raise UsageError("Give one of a query, --queries FILE and --like ID.")
        rows = (10 if queries is None else 1000) if limit is None else limit
        search = Search(rows or None, expand, snippet, where)
        texts = {"1": str(query)} if queries is None else read(queries)
        with self._reading(None, stopwords, extra_stopwords) as session:
            hits = search.texts(session, texts) if like is None else search.like(session, str(like))
        return hits.drop_columns("query_id") if queries is None else hits

    @operation("search", 'news.duckdb "interest ra"', hide=("n",))
    def suggest(
        self,
        prefix: Annotated[str, Argument("What has been typed so far.", "PREFIX")],
        *,
        min_freq: Annotated[int, Option("Leave out phrases that are rarer.", least=1)] = 2,
        limit: Limit = 10,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Complete a word or phrase as it is typed, commonest first."""
        from collodb.search.suggestions import suggest

        with self._reading(where, stopwords, extra_stopwords) as session:
            return suggest(session, str(prefix), min_freq, limit or None)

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
        taggers, _ = self._taggers(
            phrases, min_freq, threshold, delimiter, text_field, where, stopwords, extra_stopwords
        )
        return taggers(None)

    def _taggers(
        self,
        phrases: Words | None = None,
        min_freq: int = 3,
        threshold: float = 0.3,
        delimiter: str = "_",
        text_field: str | Sequence[str] | None = None,
        where: str | None = None,
        stopwords: Words | None = None,
        extra_stopwords: Words | None = None,
    ) -> tuple[Taggers, list[str]]:
        """The taggers that some options ask for, and the fields that they tag."""
        from collodb.storage.settings import Settings
        from collodb.tagging import tagger
        from collodb.terms import lists

        if isinstance(phrases, str | os.PathLike):
            phrases = lists.read_phrases(phrases)
        frozen = None if phrases is None else list(phrases)
        with self._session() as session, session.reading():
            settings = Settings.load(session)
        fields = strings([text_field or dict.fromkeys([*settings.text_fields, "text"])])

        def tagger_for(texts: Sequence[str] | None) -> Tagger:
            if (listed := frozen) is None:
                from collodb.terms import terms

                with self._reading(where, stopwords, extra_stopwords) as session:
                    listed = (
                        terms.phrase_list(session, min_freq, threshold)
                        if texts is None
                        else terms.joinable(session, texts, min_freq, threshold)
                    )
            return tagger.Tagger(listed, settings.tokenizer(), delimiter, fields)

        return tagger_for, fields

    @operation("search", "", only="http")
    def tag(
        self,
        text: Annotated[str | Iterable[Any], Argument("A text, or several.", "TEXT")],
        **options: Unpack[TagOptions],
    ) -> Any:
        """Join a text's phrases, as in new_york_times.

        For several strings or dicts it gives an iterator. `tagger` is quicker for several calls.
        """
        taggers, _ = self._taggers(**options)
        return taggers([text])(text) if isinstance(text, str) else taggers(None).each(text)

    @operation(
        "search",
        "news.duckdb feed.jsonl --phrases phrases.txt -o tagged.jsonl",
        name="tag",
        only="cli",
    )
    def tag_files(
        self,
        *paths: Annotated[
            PathLike, Argument("Text or JSON-lines files; stdin if none.", "[PATH]...")
        ],
        input_format: Annotated[
            Literal["text", "jsonl"] | None, Option("The format, whatever the first line.")
        ] = None,
        **options: Unpack[TagOptions],
    ) -> Iterator[bytes]:
        """Copy text with its phrases joined, as in new_york_times."""
        from collodb.tagging.files import tagged

        return tagged(*self._taggers(**options), strings(paths) or ["-"], input_format)
