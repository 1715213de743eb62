"""The commands that give index terms and search."""

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

from collodb.cli.app import (
    ExtraStopwords,
    Limit,
    MinFreq,
    Output,
    Stopwords,
    Where,
    argument,
    command,
    option,
    passed_on,
)
from collodb.cli.messages import harmless, say
from collodb.errors import SourceError
from collodb.index import Index

_THRESHOLD = "Join terms from this normalised PMI."


@command("news.duckdb --limit 50 --measure c_value", hide=("n", "kind"))
def terms(
    index: Index,
    measure: Annotated[
        str, option("What to rank by: score, c_value, llr, npmi, freq...")
    ] = "score",
    n: Annotated[int | None, option("Only terms of this many words.", "-n")] = None,
    kind: Annotated[
        Literal["open", "compositional"] | None, option("Without or with a function word inside.")
    ] = None,
    min_freq: MinFreq = 2,
    limit: Limit = 20,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> Any:
    """Rank the corpus's multi-word terms."""
    return index.terms(**passed_on(locals()))


@command("news.duckdb articles/a1.txt --limit 5")
def keyphrases(
    index: Index,
    ids: Annotated[
        list[str] | None, argument("Documents; all if none; - for new text on stdin.", "[ID]...")
    ] = None,
    text: Annotated[str | None, option("Score this text, without adding it; - for stdin.")] = None,
    limit: Annotated[int, option("How many for each document; 0 for all.")] = 10,
    min_freq: Annotated[int, option("Leave out what is rarer than this in the corpus.")] = 1,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> Any:
    """Give each document's best words and phrases."""
    if ids == ["-"] and text is None:
        ids, text = None, "-"
    if text == "-":
        try:
            text = sys.stdin.buffer.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise SourceError("stdin is not UTF-8 text. Convert it first.") from None
    return index.keyphrases(*ids or [], **passed_on(locals(), "ids"))


@command("news.duckdb feed.jsonl --phrases phrases.txt -o tagged.jsonl", rows=False)
def tag(
    index: Index,
    paths: Annotated[
        list[str] | None, argument("Text or JSON-lines files; stdin if none.", "[PATH]...")
    ] = None,
    phrases: Annotated[
        Path | None, option("Join this file's phrases, not the corpus's.", metavar="FILE")
    ] = None,
    min_freq: MinFreq = 3,
    threshold: Annotated[float, option(_THRESHOLD)] = 0.3,
    delimiter: Annotated[str, option("What joins the words.")] = "_",
    text_field: Annotated[list[str] | None, option("A field with text; repeatable.")] = None,
    input_format: Annotated[
        Literal["text", "jsonl"] | None, option("The format, whatever the first line.")
    ] = None,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
    output: Annotated[
        Path | None, option("Write to a file.", "--output", "-o", metavar="FILE")
    ] = None,
) -> None:
    """Copy text with its phrases joined, as in new_york_times."""
    tagger = index.tagger(**passed_on(locals(), "paths", "input_format", "output"))
    from collodb.terms.tag_files import tagged

    blocks = tagged(tagger, paths or ["-"], input_format, output)
    with output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
        for block in blocks:
            stream.write(harmless(block.decode()).encode() if stream.isatty() else block)
            stream.flush()


@command("""news.duckdb '"interest rate" inflation' --where "year >= 2020\"""", rows=False)
def search(
    index: Index,
    query: Annotated[str | None, argument('Words, and "exact phrases".', "[QUERY]")] = None,
    queries: Annotated[
        Path | None, option("JSON lines with id and text, in place of QUERY.", metavar="FILE")
    ] = None,
    expand: Annotated[
        bool, option("Add words and phrases from the best hits.", "--expand")
    ] = False,
    limit: Annotated[
        int | None, option("Hits for each query; 0 for all.  [default: 10; 1000 with --queries]")
    ] = None,
    snippet: Annotated[bool, option("Show the best sentence of each hit.")] = True,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
    format: Annotated[
        Literal["table", "csv", "tsv", "json", "jsonl", "trec"] | None,
        option("How to print the rows.  [default: table]"),
    ] = None,
    output: Output = None,
) -> None:
    """Find documents by BM25 over stemmed words and phrases."""
    options = passed_on(locals(), "format", "output")
    from collodb.cli.output import Printer, opened

    if format != "trec" and (format or not output or output.suffix not in (".trec", ".run")):
        Printer(format, output).write(index.search(**options))
        return
    options["snippet"] = False
    hits = index.search(**options).to_pydict()
    names = hits.get("query_id", ["1"] * len(hits["rank"]))
    with opened(output) as stream:
        for row in zip(names, hits["doc_id"], hits["rank"], hits["score"], strict=True):
            stream.write(f"{_unspaced(row[0])} Q0 {_unspaced(row[1])} {row[2]} {row[3]} collodb\n")


def _unspaced(name: str) -> str:
    """An id as one column of a TREC run."""
    return re.sub(r"[\s\0-\x1f]", lambda space: "%" + space[0].encode().hex("%").upper(), name)


@command("news.duckdb elasticsearch --index news --since 41 -o bulk.ndjson", rows=False)
def export(
    db_index: Index,
    kind: Annotated[str, argument("matrix, synonyms, elasticsearch, phrases or parquet.", "KIND")],
    output: Annotated[
        Path | None, option("The file; for parquet, a folder.", "--output", "-o", metavar="PATH")
    ] = None,
    limit: Annotated[
        int | None,
        option("Terms a document, or phrases.  [default: 0, for all; elasticsearch: 10]"),
    ] = None,
    min_freq: Annotated[
        int | None,
        option("Leave out what is rarer.  [default: 3; matrix: 2; elasticsearch: 1]"),
    ] = None,
    threshold: Annotated[float | None, option(f"{_THRESHOLD}  [default: 0.3]")] = None,
    values: Annotated[
        Literal["weight", "freq"] | None, option("The matrix's cells.  [default: weight]")
    ] = None,
    index: Annotated[str | None, option("The Elasticsearch index.", metavar="NAME")] = None,
    field: Annotated[
        str | None, option("Its field for the terms.  [default: keyphrases]", metavar="NAME")
    ] = None,
    since: Annotated[
        int | None, option("Only documents changed or removed after it.", metavar="COMMIT")
    ] = None,
    upsert: Annotated[bool, option("Create documents that it lacks.", "--upsert")] = False,
    delete: Annotated[
        bool, option("Delete removed documents, instead of emptying the field.", "--delete")
    ] = False,
    relation: Annotated[list[str] | None, option("Only this relation; repeatable.")] = None,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> None:
    """Write terms for a search engine or a model, or the views as Parquet."""
    done = db_index.export(index=index, **passed_on(locals(), "db_index"))
    if done.text is not None:
        from collodb.cli.output import opened

        with opened(None) as stream:
            stream.write(harmless(done.text) if stream.isatty() else done.text)
    say(f"Wrote {', '.join(map(str, done.files)) or kind} as of commit {done.commit}.")
