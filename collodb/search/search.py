"""`search`: ranked documents for queries, with exact phrases and snippets."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pyarrow as pa

from collodb.search import bm25, feedback, snippets
from collodb.search.bm25 import Corpus, Hits, Ints
from collodb.search.queries import Query, parse
from collodb.search.stems import Stems
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms.elision import unelided
from collodb.text.tokenizer import Tokenizer
from collodb.text.words import fold

BATCH = 200
"""Queries that share one scan of the corpus."""

SCHEMA = pa.schema(
    {
        "query_id": pa.string(),
        "rank": pa.int64(),
        "doc_id": pa.string(),
        "score": pa.float64(),
        "snippet": pa.string(),
    }
)


def search(
    session: Session, texts: dict[str, str], limit: int | None, expand: bool, snippet: bool
) -> pa.Table:
    tokenizer, stems = Settings.load(session).tokenizer(), Stems(session)
    names, tables = list(texts), [SCHEMA.empty_table()]
    for start in range(0, len(names), BATCH):
        batch = names[start : start + BATCH]
        queries = [parse(texts[name], tokenizer, stems) for name in batch]
        corpus = Corpus(session, stems)
        found, shown = _hits(corpus, tokenizer, queries, limit, expand, snippet)
        for name, hits, lines in zip(batch, found, shown, strict=True):
            size = len(hits.rows)
            columns = [np.arange(size) + 1, corpus.doc_ids.take(hits.rows), hits.scores, lines]
            tables.append(pa.table([pa.repeat(name, size), *columns], schema=SCHEMA))
    rows = pa.concat_tables(tables).combine_chunks()
    return rows if snippet else rows.drop_columns("snippet")


def _hits(
    corpus: Corpus,
    tokenizer: Tokenizer,
    queries: Sequence[Query],
    limit: int | None,
    expand: bool,
    snippet: bool,
) -> tuple[list[Hits], list[Sequence[str | None]]]:
    exact = [[_exact(corpus, phrase) for phrase in query.quoted] for query in queries]
    allowed = [
        corpus.docs.searchsorted(reduce(np.intersect1d, (np.unique(s >> 32) for s in sentences)))
        if sentences
        else None
        for sentences in exact
    ]
    asked = queries
    if expand:
        first, _ = bm25.rank(corpus, queries, allowed, feedback.HITS)
        queries = feedback.expanded(corpus, queries, first)
    found, places = bm25.rank(corpus, queries, allowed, limit, limit if snippet else bm25.DEPTH)
    if not snippet:
        return found, [[None] * len(hits.rows) for hits in found]
    chosen = [
        snippets.best_sentences(places, query, sentences, hits.rows)
        for query, sentences, hits in zip(queries, exact, found, strict=True)
    ]
    return found, [*snippets.read(corpus, tokenizer, asked, chosen)]


def _exact(corpus: Corpus, keys: list[str]) -> Ints:
    """The sentences that hold a phrase word for word, each as its `doc` and number in one."""
    stems = corpus.stems
    words = stems.words({stem for key in keys if key for stem in stems[key]})
    slots = []
    for place, key in enumerate(keys):
        spelt = (lambda word: unelided(fold(word))) if place == 0 else fold
        forms = words[stems[key][-1]].items() if key else [(0, "")]
        slots.append([number for number, word in forms if fold(key) in (fold(word), spelt(word))])
    if not all(slots):
        return np.arange(0)
    # Ids are given out in order of first sight, so a later one is likely the rarer.
    rarest = max(slots, key=min)
    holds = " or ".join(f"list_contains(words, {number})" for number in rarest)
    pattern = " " + "".join(
        f"({'|'.join(map(str, slot))}) " if slot != [0] else "(0 )+" for slot in slots
    )
    rows = corpus.session.table("search/search_exact", {"holds": holds}, pattern=pattern)
    return np.unique(rows["doc"].to_numpy() << 32 | rows["sentence"].to_numpy())
