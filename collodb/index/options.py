"""The options that operations of several kinds share."""

from typing import Annotated, Literal

from collodb.index.base import Words
from collodb.index.operations import Option

Where = Annotated[str | None, Option("Only the documents that meet a condition.", "SQL")]
Limit = Annotated[int, Option("How many rows; 0 for all.", least=0)]
MinFreq = Annotated[int, Option("Leave out what is rarer than this.", least=1)]
Measure = Annotated[str, Option("What to rank by: llr, pmi, log_dice, t_score, freq, p_fisher...")]
AllWords = Annotated[bool, Option("Keep stop words and numbers.")]
Kind = Annotated[
    Literal["open", "compositional"] | None, Option("Without or with a function word inside.")
]
Stopwords = Annotated[Words | None, Option("Use this file's stop words instead.", "FILE")]
ExtraStopwords = Annotated[Words | None, Option("Use this file's stop words too.", "FILE")]

MaxN = Annotated[int | None, Option("The longest n-gram to count, up to 5.  [new index: 3]")]
KeepCase = Annotated[
    bool | None, Option("Count Apple apart from apple.", flags=("--keep-case/--fold-case",))
]
Normalize = Annotated[
    Literal["stem", "lemma", "none"] | None, Option("Count by stem or lemma; needs --language.")
]
Language = Annotated[
    str | None, Option("Pin the language, as in en, or several, as in en,fr; auto unpins it.")
]
KeepMarkup = Annotated[
    bool | None,
    Option("Count HTML tags in fields as text.", flags=("--keep-markup/--strip-markup",)),
]
DistinctSentences = Annotated[
    bool | None,
    Option(
        "Count a sentence once, however many copies there are.",
        flags=("--distinct-sentences/--all-sentences",),
    ),
]
Annotate = Annotated[
    str | None,
    Option("Tag and parse with this spaCy pipeline; none stops that.", "MODEL", local=True),
]
Threads = Annotated[
    int | None, Option("Threads to use.  [default: all cores]", least=1, local=True)
]
MemoryLimit = Annotated[
    str | int | None, Option("Memory to stay near.  [default: 2GiB]", "SIZE", local=True)
]
