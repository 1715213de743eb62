"""The passage that shows why a document was found."""

from collections.abc import Iterator, Sequence

import numpy as np

from collodb.query.phrases import id_list
from collodb.search.bm25 import Corpus, Ints, Places
from collodb.search.queries import Query
from collodb.text import given, words
from collodb.text.tokenizer import Tokenizer

WIDTH, LEAD = 200, 60
"""Characters in a snippet, and before the first match when a sentence is cut."""


def best_sentences(places: Places, query: Query, exact: Sequence[Ints], rows: Ints) -> Ints:
    """For each document, the first sentence with the most of the query, or of its quotes."""
    weights = np.zeros(len(places.sentences))
    for stem, weight in query.words.items():
        weights[np.unique(places.at[stem] >> 32)] += weight * places.corpus.weight[stem]
    for sentences in exact:
        weights[np.isin(places.sentences, sentences)] += weights.max(initial=0) + 1
    edges = zip(places.rows.searchsorted(rows), places.rows.searchsorted(rows + 1), strict=True)
    chosen = places.corpus.docs[rows] << 32
    for nth, (start, stop) in enumerate(edges):
        if start < stop:
            chosen[nth] = places.sentences[start + weights[start:stop].argmax()]
    if exact:
        # A quote of function words alone has no places.
        quoting = np.isin(chosen, np.concatenate(exact))
        chosen = np.where(quoting, chosen, exact[0][exact[0].searchsorted(chosen >> 32 << 32)])
    return chosen


def read(
    corpus: Corpus, tokenizer: Tokenizer, queries: Sequence[Query], chosen: Sequence[Ints]
) -> Iterator[list[str]]:
    wanted = np.unique(np.concatenate(chosen))
    parts = {"docs": id_list((wanted >> 32).tolist()), "sentences": id_list(wanted.tolist())}
    texts = {
        row["doc"] << 32 | row["sentence"]: " ".join(given.plain(row["text"]).split())
        for row in corpus.session.rows("search/search_snippets", parts)
    }
    for query, sentences in zip(queries, chosen, strict=True):
        yield [_cut(texts[key], query, corpus, tokenizer) for key in sentences.tolist()]


def _cut(text: str, query: Query, corpus: Corpus, tokenizer: Tokenizer) -> str:
    """A long sentence around the query's rarest word in it."""
    if len(text) <= WIDTH:
        return text
    place, rarest, match = 0, 0.0, 0
    for chunk in words.cut([chunk + " " for chunk in text.split(" ")]):
        for piece in chunk.split(words.SEPARATOR):
            for stem in corpus.stems[tokenizer.key(piece).strip()]:
                if stem in query.words and corpus.weight[stem] > rarest:
                    rarest, match = corpus.weight[stem], place
            place += len(piece)
    start = max(0, min(match - LEAD, len(text) - WIDTH))
    if start:
        start = text.find(" ", start, match) + 1 or start
    stop = start + WIDTH
    if stop < len(text):
        stop = max(text.rfind(" ", stop - LEAD, stop + 1), 0) or stop
    return ("…" if start else "") + text[start:stop] + ("…" if stop < len(text) else "")
