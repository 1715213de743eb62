"""The operation that writes files for other systems."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from collodb.index.base import Base, PathLike, strings
from collodb.index.operations import Argument, Option, operation
from collodb.index.options import (
    ExtraStopwords,
    Stopwords,
    Where,
)

if TYPE_CHECKING:
    from collodb.export.exports import Exported


class Exporting(Base):
    @operation(
        "search", "news.duckdb elasticsearch --index news --since 41 -o bulk.ndjson", only="cli"
    )
    def export(
        self,
        kind: Annotated[
            str, Argument("matrix, synonyms, elasticsearch, phrases or parquet.", "KIND")
        ],
        output: Annotated[
            PathLike | None,
            Option("The file; for parquet, a folder.", "PATH", flags=("--output", "-o")),
        ] = None,
        *,
        limit: Annotated[
            int | None,
            Option(
                "Terms a document, or phrases.  [default: 0, for all; elasticsearch: 10]", least=0
            ),
        ] = None,
        min_freq: Annotated[
            int | None,
            Option("Leave out what is rarer.  [default: 3; matrix: 2; elasticsearch: 1]", least=1),
        ] = None,
        threshold: Annotated[
            float | None, Option("Join terms from this normalised PMI.  [default: 0.3]")
        ] = None,
        values: Annotated[
            Literal["weight", "freq"] | None, Option("The matrix's cells.  [default: weight]")
        ] = None,
        index: Annotated[str | None, Option("The Elasticsearch index.", "NAME")] = None,
        field: Annotated[
            str | None, Option("Its field for the terms.  [default: keyphrases]", "NAME")
        ] = None,
        since: Annotated[
            int | None, Option("Only documents changed or removed after it.", "COMMIT", least=0)
        ] = None,
        upsert: Annotated[bool, Option("Create documents that it lacks.")] = False,
        delete: Annotated[
            bool, Option("Delete removed documents, instead of emptying the field.")
        ] = False,
        relation: Annotated[
            str | Sequence[str] | None, Option("Only this relation; repeatable.")
        ] = None,
        where: Where = None,
        stopwords: Stopwords = None,
        extra_stopwords: ExtraStopwords = None,
    ) -> Exported:
        """Write terms for a search engine or a model, or the views as Parquet."""
        from collodb.export.exports import Export, export
        from collodb.export.outputs import guard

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
        for file in options.files():
            guard(file, self.path)
        with self._reading(where, stopwords, extra_stopwords) as session:
            return export(session, options)
