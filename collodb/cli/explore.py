"""The commands that explore a corpus."""

from pathlib import Path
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
from collodb.cli.messages import say
from collodb.index import Index

Phrase = Annotated[str, argument("A word or phrase; * is any one word.", "PHRASE")]
Left = Annotated[int, option("Words before the phrase.")]
Right = Annotated[int, option("Words after the phrase.")]
Per = Annotated[Literal["year", "month", "day"] | None, option("Group a field's dates.")]

_BY = "A metadata field, or SQL on the fields."
_MARGINS = ("left_freq", "right_freq", "total")


@command("news.duckdb market --left 2 --right 0", hide=("left_freq", "total"))
def collocates(
    index: Index,
    phrase: Phrase,
    left: Left = 5,
    right: Right = 5,
    measure: Measure = "llr",
    min_freq: MinFreq = 3,
    limit: Limit = 20,
    all_words: AllWords = False,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> Any:
    """Rank the words seen near a phrase."""
    return index.collocates(**passed_on(locals()))


@command('news.duckdb "make * decision" --sort right', hide=("sentence", "position"))
def kwic(
    index: Index,
    phrase: Phrase,
    left: Left = 6,
    right: Right = 6,
    sort: Annotated[
        Literal["document", "left", "right", "node"], option("The order of the lines.")
    ] = "document",
    limit: Limit = 20,
    where: Where = None,
) -> Any:
    """Show a phrase in its contexts."""
    lines = index.kwic(**passed_on(locals()))
    hits = int(lines.schema.metadata[b"hits"])
    if hits > len(lines):
        say(f"{len(lines):,} of {hits:,} hits; --limit 0 gives them all.")
    return lines


@command('news.duckdb --where "year >= 2020"', hide=("n", "expected", *_MARGINS))
def compare(
    index: Index,
    where: Annotated[str | None, option("The documents to describe.", metavar="SQL")] = None,
    against: Annotated[
        str | None, option("Those to set them against.  [default: the rest]", metavar="SQL")
    ] = None,
    since: Annotated[
        str | None, option("Describe what came after a commit or UTC time.", metavar="WHEN")
    ] = None,
    n: Annotated[int | None, option("Words in a phrase.  [default: any]", "-n")] = None,
    measure: Annotated[str, option("What to rank by: llr, log_ratio, freq...")] = "llr",
    min_freq: MinFreq = 3,
    limit: Limit = 20,
    all_words: AllWords = False,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> Any:
    """Rank the words and phrases that mark some documents."""
    return index.compare(**passed_on(locals()))


@command('news.duckdb "stock market" "interest rate" --by year', hide=("expected", *_MARGINS))
def trend(
    index: Index,
    phrases: Annotated[list[str], argument("Words or phrases.", "PHRASE...")],
    by: Annotated[str, option(_BY, metavar="FIELD")],
    per: Per = None,
    measure: Annotated[str | None, option("One more measure to show.")] = None,
    where: Where = None,
) -> Any:
    """Follow phrases across years, months or categories."""
    return index.trend(phrases, **passed_on(locals(), "phrases"))


@command("news.duckdb network market --output market.png", rows=False)
def plot(
    index: Index,
    kind: Annotated[
        Literal["cloud", "bars", "network", "trend", "offsets"],
        argument("cloud, bars, network, trend or offsets.", "KIND"),
    ],
    output: Annotated[Path, option("A .png, .svg or .pdf file.", "--output", "-o", metavar="FILE")],
    phrases: Annotated[
        list[str] | None,
        argument("A word for network, a pair for offsets, any phrases for trend.", "[PHRASE]..."),
    ] = None,
    n: Annotated[int, option("Words in a phrase.", "-n")] = 2,
    measure: Annotated[
        str | None, option("What to show.  [default: llr; per_million for trend]")
    ] = None,
    min_freq: MinFreq = 3,
    limit: Annotated[
        int | None, option("How many phrases.  [default: cloud 60, bars 20, network 10]")
    ] = None,
    word: Annotated[str | None, option("Only phrases that hold this word.")] = None,
    all_words: AllWords = False,
    window: Annotated[int | None, option("Show pairs up to this many words apart.")] = None,
    left: Left = 5,
    right: Right = 5,
    by: Annotated[str | None, option(_BY, metavar="FIELD")] = None,
    per: Per = None,
    title: Annotated[str | None, option("A heading in place of the usual one.")] = None,
    font: Annotated[str | None, option("A font's name or file.")] = None,
    where: Where = None,
    stopwords: Stopwords = None,
    extra_stopwords: ExtraStopwords = None,
) -> None:
    """Draw a cloud, a ranking, a network, a trend or a pair's distances."""
    index.plot(kind, phrases or [], **passed_on(locals(), "kind", "phrases"))
