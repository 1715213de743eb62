"""A query's text as weighted stems, pairs of stems, and phrases that must occur."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from collodb.errors import SourceError
from collodb.search.stems import STOP, Stems
from collodb.text.encoding import phrase_keys
from collodb.text.tokenizer import Tokenizer

Queries = str | os.PathLike[str] | Mapping[Any, str]
"""A file of JSON lines with `id` and `text`, or each id's text."""

PROSE = 32
"""Past this many words outside quotes, a query is a pasted passage, and quotes do not bind."""

_QUOTED = re.compile(r'["“«]([^"“”«»]*)["”»]')


class Pair(NamedTuple):
    """Two stems in order, the second at most `reach` tokens on."""

    first: str
    second: str
    reach: int


@dataclass(frozen=True)
class Query:
    words: dict[str, float]
    pairs: dict[Pair, float]
    quoted: list[list[str]]
    """The keys of each exact phrase, with "" for punctuation."""


def parse(text: str, tokenizer: Tokenizer, stems: Stems) -> Query:
    text = text.encode(errors="replace").decode()
    keys = phrase_keys(text, tokenizer)
    placed = [(place, stem) for place, key in enumerate(keys) if key for stem in stems[key]]
    # Function words count only in a query that has nothing else.
    placed = [(place, stem) for place, stem in placed if not stem.endswith(STOP)] or placed
    pairs = [
        Pair(first, second, max(stop - start, 1))
        for (start, first), (stop, second) in pairwise(placed)
        if first != second and all(keys[start:stop])
    ]
    is_prose = len(_QUOTED.sub(" ", text).split()) > PROSE
    quoted = [phrase_keys(phrase, tokenizer) for phrase in _QUOTED.findall(text) if not is_prose]
    return Query(
        dict(Counter(stem for _, stem in placed)),
        dict(Counter(pairs)),
        [phrase for phrase in quoted if any(phrase)],
    )


def read(queries: Queries) -> dict[str, str]:
    if isinstance(queries, Mapping):
        return {str(name): text for name, text in queries.items()}
    try:
        lines = Path(queries).read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise SourceError(
            f"Cannot read queries from {queries}: {error}. Give a UTF-8 file of JSON lines."
        ) from error
    found: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError:
            row = None
        name, text = _first(row, ("id", "_id", "qid", "query_id")), _first(row, ("text", "query"))
        if name is None or not isinstance(text, str):
            raise SourceError(
                f'{queries}, line {number} is no query. Write it as {{"id": "1", "text": "..."}}.'
            )
        if str(name) in found:
            raise SourceError(f"{queries}, line {number} repeats the id {name!r}. Give it its own.")
        found[str(name)] = text
    return found


def _first(row: object, names: Iterable[str]) -> Any:
    return (
        next((row[name] for name in names if name in row), None) if isinstance(row, dict) else None
    )
