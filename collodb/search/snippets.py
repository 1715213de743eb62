"""The passage that shows why a document was found."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from collodb.search.bm25 import Hits
from collodb.search.corpus import Corpus, Ints
from collodb.search.places import Places
from collodb.search.queries import Query

WIDTH, LEAD = 200, 60
"""Characters in a snippet, and before the first match when a sentence is cut."""


def snippets(
    corpus: Corpus,
    places: Places,
    queries: Sequence[Query],
    found: Sequence[Hits],
    quoting: dict[str, Ints],
) -> Iterator[list[str]]:
    chosen = [
        _best(corpus, places, query, [quoting[p] for p in query.quoted], hits["doc"].to_numpy())
        for query, hits in zip(queries, found, strict=True)
    ]
    wanted = pa.table({"key": np.unique(np.concatenate(chosen))})
    rows = corpus.session.table("search/texts", wanted=wanted)
    read = dict(zip(*rows.to_pydict().values(), strict=True))
    for query, keys in zip(queries, chosen, strict=True):
        marks = _marks(corpus, query)
        yield [_cut(read[key], marks) for key in keys.tolist()]


def _best(corpus: Corpus, places: Places, query: Query, exact: Sequence[Ints], docs: Ints) -> Ints:
    """For each document, the first sentence with the most of the query, or of its quotes."""
    weights, chosen = np.zeros(len(places.sentences)), docs << 32
    for term, weight in query.words.items():
        weights[places.at[term] >> 32] += weight * corpus.postings[term].weight
    for sentences in exact:
        weights[np.isin(places.sentences, sentences)] += weights.max(initial=0) + 1
    edges = (places.sentences.searchsorted(edge << 32).tolist() for edge in (docs, docs + 1))
    for nth, (start, stop) in enumerate(zip(*edges, strict=True)):
        if start < stop:
            chosen[nth] = places.sentences[start + weights[start:stop].argmax()]
    if exact:
        # A quote of function words alone has no places.
        quoting = np.isin(chosen, np.concatenate(exact))
        chosen = np.where(quoting, chosen, exact[0][exact[0].searchsorted(docs << 32)])
    return chosen


def _marks(corpus: Corpus, query: Query) -> list[list[str]]:
    """What to centre a long sentence on, best first: each quote, then each term's spellings."""
    terms = sorted(query.words, key=lambda t: -query.words[t] * corpus.postings[t].weight)
    spellings = ([match.spelling for match in corpus.matches[term]] for term in terms)
    return [*([" ".join(phrase.lower().split())] for phrase in query.quoted), *spellings]


def _cut(text: str, marks: list[list[str]]) -> str:
    """A sentence may be megabytes long, so it is searched as a string, and not tokenised."""
    text = re.sub(r"\s{2,}|[^\S ]", " ", text).strip()
    if len(text) <= WIDTH:
        return text
    lowered = text.replace("İ", "i").replace("’", "'").lower()
    places = (
        [p for s in spellings if (p := _find(lowered, s.lower())) >= 0] for spellings in marks
    )
    match = min(next(filter(None, places), [0]))
    start = max(0, min(match - LEAD, len(text) - WIDTH))
    if start:
        start = text.find(" ", start, match) + 1 or start
    stop = start + WIDTH
    if stop < len(text):
        stop = max(text.rfind(" ", stop - LEAD, stop + 1), 0) or stop
    return ("…" if start else "") + text[start:stop] + ("…" if stop < len(text) else "")


def _find(text: str, word: str) -> int:
    """Where it first stands with no letter touching it, in scripts that have case."""
    place = -1
    while (place := text.find(word, place + 1)) >= 0:
        end = place + len(word)
        if not (text[place - 1 : place].islower() or text[end : end + 1].islower()):
            break
    return place
