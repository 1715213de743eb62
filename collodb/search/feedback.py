"""Queries made from documents: `--like`, and the relevance model (RM3) of `--expand`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
import pyarrow as pa

from collodb.derived.familiarity import RARE, familiarity
from collodb.query.matcher import EVERYWHERE
from collodb.search.bm25 import Hits
from collodb.search.corpus import Corpus, Floats, Ints
from collodb.search.queries import Pair, Query
from collodb.search.vocabulary import Term
from collodb.storage.session import Session

HITS, WORDS, PHRASES = 10, 50, 10
SHARE = 1.5
"""What the added terms weigh together when the feedback is sound, beside the query's own 1."""
SHARPNESS = 8
"""A hit counts by its score, as a share of the best, to this power."""
ALONE = 0.5
"""How much of a word's best support is taken off, so that it needs more than one hit."""
UNRELATED, RELATED = 0.04, 0.12
"""The mean cosines between hits at which feedback begins to count, and counts in full."""
LEADERS = 3
"""The best hits, which keep their places: they have the most to lose, and vouch for themselves."""
CHATTY = 6
"""From this many words, a query may hold small talk."""

Neighbours = tuple[Term, Term]
Key = TypeVar("Key", Term, Neighbours)


@dataclass
class _Document:
    """Its terms have stems for parts."""

    language: str
    words: dict[Term, int] = field(default_factory=lambda: defaultdict(int))
    pairs: dict[Neighbours, int] = field(default_factory=lambda: defaultdict(int))
    forms: dict[Term, tuple[int, str]] = field(default_factory=dict)
    """For each stem, the `doc_freq` and the spelling of its most widespread form here."""


def read(session: Session, docs: Ints) -> pa.Table:
    """How often each word, and each word after it, occurs in some documents."""
    return session.table("search/pairs", wanted=pa.table({"doc": docs}))


def like(corpus: Corpus, doc: int, language: str | None, rows: pa.Table) -> Query:
    """A document's most telling words and phrases, from what `read` gave."""
    searched = language if language in corpus.languages else corpus.languages[0]
    document = _documents(corpus, rows, {doc: str(searched)})[doc]
    terms, spellings, vectors = _vectors(corpus, [document])
    # A word that no other document has is telling, but finds nothing.
    weights = vectors[0] * [1 if document.forms[term][0] > 1 else 0.1 for term in terms]
    words = _best(dict(zip(terms, weights.tolist(), strict=True)), WORDS, 1)
    return _with(Query({}, {}, source=doc), words, dict(document.pairs), spellings, 1)


def focused(corpus: Corpus, queries: Sequence[Query]) -> list[Query]:
    """Long queries, with less weight on words that are no commoner here than in general language.

    Small talk is rare in most corpora, so IDF takes it for the subject, and feedback follows it.
    """
    asked = {term for query in queries for term in query.words}
    corpus.load(asked)
    shares: dict[Term, float] = {}
    for language in corpus.languages if any(map(_is_chatty, queries)) else ():
        terms = [term for term in asked if term.language == language]
        general = familiarity(language, pa.array([term.part for term in terms], pa.string())) / 100
        here = np.log10([corpus.postings[term].rate / RARE + 1e-9 for term in terms])
        # A word keeps its whole weight if it is about 30 times as common here.
        shares.update(zip(terms, np.clip(0.55 + 0.3 * (here - general), 0.2, 1), strict=True))
    return [_weighed(query, shares) if _is_chatty(query) else query for query in queries]


def _is_chatty(query: Query) -> bool:
    return query.source is None and len({term.part for term in query.words}) >= CHATTY


def _weighed(query: Query, shares: dict[Term, float]) -> Query:
    return replace(
        query,
        words={term: weight * shares[term] for term, weight in query.words.items()},
        pairs={p: w * (shares[p.first] + shares[p.second]) / 2 for p, w in query.pairs.items()},
    )


def expanded(corpus: Corpus, queries: Sequence[Query], found: Sequence[Hits]) -> list[Query]:
    best = [[hit for hit in hits[:HITS].to_pylist() if hit["score"] > 0] for hits in found]
    languages = {
        hit["doc"]: corpus.languages[corpus.language_of(hit["row"])]
        for hits in best
        for hit in hits
    }
    rows = read(corpus.session, np.fromiter(languages, np.int64))
    documents = _documents(corpus, rows, languages)
    return [
        _expand(corpus, query, [documents[h["doc"]] for h in hits], [h["score"] for h in hits])
        for query, hits in zip(queries, best, strict=True)
    ]


def led(first: Hits, second: Hits) -> Hits:
    """The hits of the expanded query, after the leaders of the plain one.

    A leader's score is its first, plus the best of the second search.
    """
    if not len(second):
        return first
    leaders, scores = first[:LEADERS], first["score"][:LEADERS].to_numpy()
    raised = leaders.drop_columns("score").append_column(
        "score", [scores + second["score"][0].as_py()]
    )
    rest = second.filter(np.isin(second["doc"].to_numpy(), leaders["doc"].to_numpy(), invert=True))
    return pa.concat_tables([raised, rest])


def _documents(corpus: Corpus, rows: pa.Table, languages: dict[int, str]) -> dict[int, _Document]:
    columns = rows.to_pydict()
    if corpus.within != EVERYWHERE:
        wanted = pa.table({"id": rows["id"].unique()})
        found = corpus.session.table("search/doc_freqs", wanted=wanted, within=corpus.within)
        doc_freqs = dict(zip(*found.to_pydict().values(), strict=True))
        columns["doc_freq"] = [doc_freqs.get(number, 0) for number in columns["id"]]

    @cache
    def terms(word: str, language: str) -> list[tuple[str, Term]]:
        """A word's parts with their stems. Both are empty for one that tells no subject."""
        stems = corpus.stems[language]
        parts = stems.parts(word) or ("",)
        told = (p * (len(p) > 1 and p[0].isalpha() and p not in stems.stopwords) for p in parts)
        return [(part, Term(part and stems.stem(part), language)) for part in told]

    documents = {doc: _Document(language) for doc, language in languages.items()}
    for doc, _, word, following, freq, doc_freq in zip(*columns.values(), strict=True):
        document = documents[doc]
        own = terms(word, document.language) if doc_freq else []
        for (part, term), (_, second) in pairwise([*own, *terms(following, document.language)[:1]]):
            if part:
                document.words[term] += freq
                document.forms[term] = max(document.forms.get(term, (0, "")), (doc_freq, part))
                if second.part and second != term:
                    document.pairs[term, second] += freq
    return documents


def _vectors(
    corpus: Corpus, documents: Sequence[_Document]
) -> tuple[list[Term], dict[Term, str], Floats]:
    """The stems, a spelling for each, and each document's root counts × IDF, of length 1."""
    forms: dict[Term, tuple[int, str]] = {}
    for document in documents:
        forms |= {t: form for t, form in document.forms.items() if form >= forms.get(t, form)}
    terms = sorted(forms)
    places = {term: place for place, term in enumerate(terms)}
    counts = np.zeros((len(documents), len(terms)))
    for own, document in zip(counts, documents, strict=True):
        own[[places[term] for term in document.words]] = list(document.words.values())
    vectors = np.sqrt(counts) * np.log([(corpus.size + 1) / forms[term][0] for term in terms])
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return terms, {term: forms[term][1] for term in terms}, vectors / lengths


def _expand(corpus: Corpus, query: Query, hits: Sequence[_Document], scores: list[float]) -> Query:
    if not any(hit.words for hit in hits):
        return query
    trust = (np.array(scores) / scores[0]) ** SHARPNESS
    terms, spellings, vectors = _vectors(corpus, hits)
    support = trust[:, None] * vectors
    # Each language has its own reading of the whole query.
    own = {term: w for term, w in query.words.items() if term.language == hits[0].language}
    weight = SHARE * sum(own.values()) * _coverage(corpus, own, hits, trust)
    weight *= _coherence(vectors, trust)
    if not weight > 0:
        return query
    offered = support.sum(axis=0) - ALONE * support.max(axis=0)
    words = _best(dict(zip(terms, offered.tolist(), strict=True)), WORDS, weight)
    pairs: dict[Neighbours, float] = defaultdict(float)
    for document, share in zip(hits, trust.tolist(), strict=True):
        size = sum(document.words.values())
        for pair, freq in document.pairs.items():
            pairs[pair] += share * freq / size
    return _with(query, words, pairs, spellings, weight)


def _coherence(vectors: Floats, trust: Floats) -> float:
    """From 0, if the hits have nothing in common, to 1. A single hit is all there is to go by."""
    if len(trust) == 1:
        return 1
    both = np.triu(np.outer(trust, trust), 1)
    cosine = (both * (vectors @ vectors.T)).sum() / max(both.sum(), 1e-300)
    return float(np.clip((cosine - UNRELATED) / (RELATED - UNRELATED), 0, 1))


def _coverage(
    corpus: Corpus, words: dict[Term, float], hits: Sequence[_Document], trust: Floats
) -> float:
    """How much of the query the hits hold, with 1 for half. Little means that they are chance."""
    held = total = 0.0
    for term, weight in words.items():
        stem = Term(corpus.stems[term.language].stem(term.part), term.language)
        if len(corpus.postings[term].rows):
            total += (worth := weight * corpus.postings[term].weight)
            held += worth * (trust @ [stem in hit.words for hit in hits]) / trust.sum()
    return 2 * held / total if total else 0


def _with(
    query: Query,
    words: dict[Term, float],
    pairs: dict[Neighbours, float],
    spellings: dict[Term, str],
    weight: float,
) -> Query:
    """The query with these words, and with the best of the pairs that they make."""
    usable = {p: w for p, w in pairs.items() if p[0] in words and p[1] in words}
    all_words, all_pairs = defaultdict(float, query.words), defaultdict(float, query.pairs)
    spelt = {term: Term(spellings[term], term.language) for term in words}
    for term, share in words.items():
        all_words[spelt[term]] += share
    for (first, second), share in _best(usable, PHRASES, weight).items():
        all_pairs[Pair(spelt[first], spelt[second], 1)] += share
    return replace(query, words=dict(all_words), pairs=dict(all_pairs))


def _best(offered: dict[Key, float], count: int, weight: float) -> dict[Key, float]:
    """The best of what is offered, scaled to weigh `weight` together."""
    best = sorted((k for k in offered if offered[k] > 0), key=lambda k: (-offered[k], k))[:count]
    total = sum(offered[key] for key in best)
    return {key: weight * offered[key] / total for key in best}
