"""The commands that rank, score and query."""

from typing import Annotated, Any, Literal

from collodb.cli.app import (
    AllWords,
    ExtraStopwords,
    Limit,
    Measure,
    MinFreq,
    Stopwords,
    Where,
    argument,
    command,
    option,
    passed_on,
)
from collodb.index import Index


@command(
    "news.duckdb -n 3 --measure pmi --min-freq 20",
    hide=("n", "doc_freq", "total", "kind", "expected"),
)
def top(
    index: Index,
    n: Annotated[int | None, option("Words in a phrase.  [default: 2]", "-n")] = None,
    measure: Measure = "llr",
    min_freq: MinFreq = 3,
    limit: Limit = 20,
    word: Annotated[str | None, option("Only phrases that hold this word.")] = None,
    kind: Annotated[
        Literal["open", "compositional"] | None, option("Without or with a function word inside.")
    ] = None,
    all_words: AllWords = False,
    split: Annotated[
        Literal["last", "weakest"], option("Cut a phrase before its last word, or where weakest.")
    ] = "last",
    basis: Annotated[
        Literal["tokens", "positions"], option("Count margins over words, or n-gram positions.")
    ] = "tokens",
    pos: Annotated[str | None, option('CoNLL-U tags, as in "ADJ NOUN|PROPN".')] = None,
    alpha: Annotated[float | None, option("Only phrases whose p_llr passes this level.")] = None,
    correction: Annotated[
        Literal["bonferroni", "none"], option("How --alpha allows for the many tests.")
    ] = "bonferroni",
    window: Annotated[int | None, option("Rank pairs up to this many words apart.")] = None,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> Any:
    """Rank collocations."""
    return index.top(**passed_on(locals()))


@command('news.duckdb "stock market" "cure for cancer"', hide=("n",), sideways=True)
def score(
    index: Index,
    phrases: Annotated[list[str], argument("Words or phrases.", "PHRASE...")],
    where: Where = None,
) -> Any:
    """Give every measure for some phrases."""
    return index.score(phrases, where=where)


@command('news.duckdb "from significance where n = 2 and ngram = ?" "stock market"')
def query(
    index: Index,
    sql: Annotated[str, argument("One statement that reads.", "SQL")],
    parameters: Annotated[list[str] | None, argument("A value for each ?.", "[VALUE]...")] = None,
    param: Annotated[list[str] | None, option("The same, as an option.", "--param", "-p")] = None,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> Any:
    """Run SQL on the views."""
    values = [*(parameters or []), *(param or [])]
    return index.query(
        sql, values, where=where, stopwords=stopwords, extra_stopwords=extra_stopwords
    )
