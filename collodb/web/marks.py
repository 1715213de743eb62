"""A text in pieces, with the hits of a concordance and some keyphrases marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

PART = 100_000
"""The characters on one page."""


@dataclass(frozen=True)
class Piece:
    text: str
    hit: str | None = None
    """Its sentence and position, as in "12.3"."""
    term: str | None = None


@dataclass(frozen=True)
class Part:
    pieces: list[Piece]
    number: int
    count: int


def part(
    text: str,
    lines: Sequence[dict[str, Any]],
    keyphrases: Sequence[dict[str, Any]],
    number: int = 0,
    at: str | None = None,
) -> Part:
    """The page of that number, counted from 1, or else the one that has the hit `at`."""
    hits = list(_hits(text, lines))
    cuts = [0]
    while len(text) - cuts[-1] > PART * 1.2:
        reach = cuts[-1] + PART
        breaks = (text.rfind(gap, reach - PART // 5, reach) + 1 for gap in ("\n", ". ", " "))
        cuts.append(next(filter(None, breaks), reach))
    wanted = next((start for start, _, piece in hits if at in (piece.hit, None)), 0)
    number = min(number, len(cuts)) or sum(cut <= wanted for cut in cuts)
    place, end = [*cuts, len(text)][number - 1 : number + 1]
    terms, pieces = _terms(keyphrases), []
    for start, stop, piece in hits:
        if place <= start < end:
            pieces += [*_marked(text[place:start], terms), piece]
            place = stop
    pieces += _marked(text[place:end], terms)
    return Part(pieces, number, len(cuts))


def _hits(text: str, lines: Sequence[dict[str, Any]]) -> Iterator[tuple[int, int, Piece]]:
    """A line's spaces may differ from the text's, so it is looked for without any."""
    if not lines:
        return
    letters = np.frombuffer(re.sub(r"\s", " ", text).encode("utf-32-le"), np.uint32)
    offsets, dense, after = np.flatnonzero(letters != 32), "".join(text.split()), 0
    for line in lines:
        left, node, right = ("".join(line[side].split()) for side in ("left", "node", "right"))
        found = dense.find(left + node + right, max(after - len(left), 0))
        if node and found >= 0:
            after = found + len(left) + 1
            start, stop = int(offsets[after - 1]), int(offsets[after + len(node) - 2]) + 1
            yield start, stop, Piece(text[start:stop], f"{line['sentence']}.{line['position']}")


def _terms(keyphrases: Iterable[dict[str, Any]]) -> tuple[re.Pattern[str], list[str]]:
    """A pattern with a group for each spelling, and the term of each group."""
    spellings = {
        spelling: row["term"]
        for row in keyphrases
        for spelling in (row["term"], row.get("written"), *(row.get("variants") or ()))
        if spelling
    }
    ordered = sorted(spellings, key=len, reverse=True)
    groups = (r"\s*".join(map(re.escape, s.split())).replace("'", "['’]") for s in ordered)
    # Thai, Chinese and Japanese put no space between words.
    letter = r"[^\W\u0e00-\u0eff\u3040-\u9fff]"
    choice = "|".join(f"({group})" for group in groups) or "(?!)"
    pattern = re.compile(f"(?<!{letter})(?:{choice})(?!{letter})", re.IGNORECASE)
    return pattern, [spellings[spelling] for spelling in ordered]


def _marked(text: str, terms: tuple[re.Pattern[str], list[str]]) -> Iterator[Piece]:
    place = 0
    for found in terms[0].finditer(text):
        yield Piece(text[place : found.start()])
        yield Piece(found[0], term=terms[1][(found.lastindex or 1) - 1])
        place = found.end()
    yield Piece(text[place:])
