"""The operations that find terms and keyphrases."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from collodb.errors import UsageError
from collodb.index.base import Base, PathLike, Words, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    ExtraStopwords,
    Kind,
    Limit,
    Stopwords,
    Where,
)

if TYPE_CHECKING:
    import pyarrow as pa


class Extracting(Base):
    @operation("terms", "news.duckdb --limit 500 --examples -o glossary.xlsx", hide=("n", "kind"))
    def terms(
        self,
        measure: Annotated[
            str, Option("What to rank by: score, c_value, llr, npmi, freq...")
        ] = "score",
        *,
        n: Annotated[
            int | None,
            Option("Only terms of this many words.  [default: 2 or more]", least=1, most=5),
        ] = None,
        kind: Kind = None,
        pos: Annotated[
            str | None, Option('Only terms with these tags, as in "ADJ NOUN".', "TAGS")
        ] = None,
        min_freq: Annotated[
            int | None,
            Option("Leave out what is rarer.  [default: 2; 1 under 200,000 words]", least=1),
        ] = None,
        limit: Limit = 20,
        examples: Annotated[bool, Option("Add a good sentence, and its document.")] = False,
        reference: Annotated[
            PathLike | None,
            Option("With -n 1: rank against this index, not against general language.", "DB"),
        ] = None,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Rank the corpus's terms, one row a concept."""
        from collodb.terms import terms, words

        if pos and n is None:
            n = len(pos.split())
        options = terms.Options(measure, n, kind, pos, min_freq, limit or None, examples)
        usual = None
        if reference is not None:
            with type(self)(reference, wait=self.wait)._reading() as other:
                usual = words.frequencies(other)
        with self._reading(where, stopwords, extra_stopwords) as session:
            return terms.terms(session, options, usual)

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
        embed: Annotated[
            str | None,
            Option("Also use this ONNX sentence encoder: a name or a folder.", "MODEL", local=True),
        ] = None,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> pa.Table:
        """Give each document's best words and phrases."""
        from collodb.terms import embedding, keyphrases

        if ids and text is not None:
            raise UsageError("Give document ids or new text, not both.")
        rows, encoder = limit or None, None if embed is None else embedding.encoder(str(embed))
        texts = None if text is None else strings([text])
        with self._reading(where, stopwords, extra_stopwords) as session:
            if texts is not None:
                found = keyphrases.of_texts(session, texts, min_freq, rows, encoder)
            else:
                named = strings(ids) if ids else None
                found = keyphrases.of_documents(session, named, min_freq, rows, encoder)
        return found.drop_columns("concept")

    @operation("terms", "news.duckdb --block junk.txt")
    def phrases(
        self,
        *,
        block: Annotated[
            Words | None, Option("Never list or join this file's phrases.", "FILE", writes=True)
        ] = None,
        allow: Annotated[
            Words | None, Option("Always take this file's phrases for terms.", "FILE", writes=True)
        ] = None,
        undo: Annotated[
            Words | None,
            Option("Forget the decisions on this file's phrases.", "FILE", writes=True),
        ] = None,
        reset: Annotated[bool, Option("Forget all decisions.", writes=True)] = False,
    ) -> pa.Table:
        """List the phrases that are blocked or allowed, or save more."""
        from collodb.terms import decisions

        if reset or any(option is not None for option in (block, allow, undo)):
            with self._session() as session:
                decisions.save(session, block, allow, undo, reset)
        with self._reading() as session:
            return decisions.listing(session)
