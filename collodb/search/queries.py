"""A query's text as weighted terms, pairs of terms, and phrases that must occur."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from collodb.errors import SourceError, UsageError
from collodb.search.corpus import Corpus, Ints
from collodb.search.vocabulary import Term
from collodb.sources.batch import ReadOptions
from collodb.sources.decoding import Meter, decompress, read_lines
from collodb.sources.limits import Unreadable
from collodb.sources.lines import json_rows
from collodb.text.encoding import phrase_keys, readings
from collodb.text.tokenizer import Tokenizer

Queries = str | os.PathLike[str] | Mapping[Any, str] | Iterable[Any]
"""A file of JSON lines with `id` and `text`, such rows, bare texts, or each id's text."""

PROSE = 32
"""Past this many words outside quotes, a query is a pasted passage, and quotes do not bind."""

MAX_WORDS = 5000

# A Hebrew acronym has a quotation mark between its letters.
_QUOTED = re.compile(r'(?<![א-ת])["“«„「]((?:[^"“”«»„「」]|(?<=[א-ת])["”](?=[א-ת]))*+)["”»“」]')


class Pair(NamedTuple):
    """Two terms in order, the second at most `reach` tokens on."""

    first: Term
    second: Term
    reach: int


@dataclass(frozen=True)
class Query:
    words: dict[Term, float]
    pairs: dict[Pair, float]
    quoted: Sequence[str] = ()
    among: Ints | None = None
    """The documents that hold every quoted phrase."""
    source: int | None = None
    """The document that the query was made from, which is no answer to it."""


def parse(texts: Sequence[str], corpus: Corpus) -> list[Query]:
    """The queries as they read in each of the corpus's languages."""
    texts = [text.encode(errors="replace").decode() for text in texts]
    tokenizer = Tokenizer(True, None, corpus.settings.language)
    return [
        _query([keys[0] for keys in words], _quoted(text, tokenizer), corpus)
        for text, words in zip(texts, readings(texts, tokenizer), strict=True)
    ]


def _quoted(text: str, tokenizer: Tokenizer) -> list[str]:
    if len(_QUOTED.sub(" ", text).split()) > PROSE:
        return []
    return [phrase for phrase in _QUOTED.findall(text) if any(phrase_keys(phrase, tokenizer))]


def _query(keys: list[str], quoted: list[str], corpus: Corpus) -> Query:
    if len(keys) > MAX_WORDS:
        raise UsageError(
            f"A query has {MAX_WORDS:,} words at most. Ingest a longer text, and use --like."
        )
    words: Counter[Term] = Counter()
    pairs: Counter[Pair] = Counter()
    for language, stems in corpus.stems.items():
        placed = [
            (place, part) for place, key in enumerate(keys) if key for part in stems.parts(key)
        ]
        # Function words count only in a query that has nothing else.
        placed = [(place, part) for place, part in placed if part not in stems.stopwords] or placed
        words.update(Term(part, language) for _, part in placed)
        pairs.update(
            Pair(Term(first, language), Term(second, language), max(stop - start, 1))
            for (start, first), (stop, second) in pairwise(placed)
            if stems.stem(first) != stems.stem(second) and all(keys[start:stop])
        )
    return Query(dict(words), dict(pairs), quoted)


def read(queries: Queries) -> dict[str, str]:
    if isinstance(queries, Mapping):
        return {str(name): text for name, text in queries.items()}
    is_file = isinstance(queries, str | os.PathLike)
    found: dict[str, str] = {}
    for number, row in _rows(queries) if is_file else enumerate(queries, 1):  # type: ignore[arg-type]
        place = f"{queries}, line {number}" if is_file else f"Query {number}"
        name, text = _first(row, ("id", "_id", "qid", "query_id")), _first(row, ("text", "query"))
        if isinstance(row, str):
            name, text = number, row
        if name is None or not isinstance(text, str):
            raise SourceError(f'{place} is no query. Write it as {{"id": "1", "text": "..."}}.')
        if str(name) in found:
            raise SourceError(f"{place} repeats the id {name!r}. Give it its own.")
        found[str(name)] = text
    return found


def _rows(path: str | os.PathLike[str]) -> list[tuple[int, Any]]:
    try:
        with Path(path).expanduser().open("rb") as file:
            return list(
                json_rows(read_lines(decompress(Meter(file)), ReadOptions()), ReadOptions())
            )
    except (OSError, Unreadable) as error:
        raise SourceError(
            f"Cannot read queries from {path}: {error}. Give a UTF-8 file of JSON lines."
        ) from error


def _first(row: object, names: Iterable[str]) -> Any:
    return (
        next((row[name] for name in names if name in row), None) if isinstance(row, dict) else None
    )
