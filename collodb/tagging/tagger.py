"""`tag`: text with its phrases joined, and otherwise as it was."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np

from collodb.errors import SourceError, UsageError
from collodb.sources.markup import markup_spans
from collodb.tagging.matching import BATCH, Matcher
from collodb.text.encoding import Encoded, encode
from collodb.text.texts import TERMINATOR, Ints, Texts
from collodb.text.tokenizer import Tokenizer

SHORT = 1 << 17
"""Up to this size, looking up a text's own n-grams is quicker than listing every phrase."""

Taggers = Callable[[Sequence[str] | None], "Tagger"]
"""Gives a tagger that knows at least the phrases of some texts, or for None all phrases."""


class Tagger:
    """A frozen list of phrases, best first. It does not hold the index, and can be pickled."""

    def __init__(
        self,
        phrases: Sequence[str],
        tokenizer: Tokenizer,
        delimiter: str = "_",
        text_fields: Sequence[str] = ("text",),
    ) -> None:
        if not delimiter or "\n" in delimiter:
            raise UsageError("--delimiter must be one or more characters, and no line break.")
        self.phrases, self.text_fields = list(phrases), list(text_fields)
        self.tokenizer, self._delimiter = tokenizer, np.frombuffer(delimiter.encode(), np.uint8)
        self._matcher = Matcher(self.phrases, tokenizer)

    def __call__(self, text: str) -> str:
        return self.join([text])[0]

    def each(self, documents: Iterable[Any]) -> Iterator[Any]:
        """Tag strings, or the text fields of dicts, as they are asked for."""
        stream = iter(documents)
        while batch := list(islice(stream, BATCH)):
            texts = [text for document in batch for text in self._texts(document).values()]
            tagged = iter(self.join(texts))
            for document in batch:
                new = {name: next(tagged) for name in self._texts(document)}
                yield new[None] if isinstance(document, str) else {**document, **new}

    def _texts(self, document: Any) -> dict[str | None, str]:
        if isinstance(document, str):
            return {None: document}
        if not isinstance(document, Mapping) or not any(f in document for f in self.text_fields):
            raise SourceError(
                f"Give strings, or dicts with the field {self.text_fields[0]!r}; see text_field."
            )
        return {f: document[f] for f in self.text_fields if isinstance(document.get(f), str)}

    def join(self, texts: Sequence[str]) -> list[str]:
        given = [text.encode(errors="replace") for text in texts]
        visible = [masked(text) or content for text, content in zip(texts, given, strict=True)]
        return [text.decode() for text in self._join(given, visible)]

    def lines(self, text: str) -> bytes:
        """Tag each line by itself, though a tag may run over several."""
        given, visible = text.encode().split(b"\n"), masked(text)
        return b"\n".join(self._join(given, visible.split(b"\n") if visible else given))

    def _join(self, texts: list[bytes], visible: list[bytes]) -> list[bytes]:
        if not texts:
            return []
        whole = Texts.of(texts)
        text = encode(whole if visible == texts else Texts.of(visible), self.tokenizer, spans=True)
        assert text.spans is not None
        tokens = self._joined(text)
        starts, stops = text.spans(tokens)[1], text.spans(tokens + 1)[0]
        data, offsets = np.frombuffer(whole.data, np.uint8).copy(), whole.offsets
        starts = starts + (data[starts] == ord("."))  # "St. Louis" keeps its point
        # Most gaps are one space, and are overwritten; the others change the length.
        simple = (stops - starts == 1) & (len(self._delimiter) == 1)
        data[starts[simple]] = self._delimiter[0]
        if not simple.all():
            starts, sizes = starts[~simple], (stops - starts)[~simple]
            before = np.concatenate([[0], sizes.cumsum()])
            data = np.delete(data, np.repeat(starts - before[:-1], sizes) + np.arange(before[-1]))
            width = len(self._delimiter)
            places = np.repeat(starts - before[:-1], width)
            data = np.insert(data, places, np.tile(self._delimiter, len(starts)))
            passed = starts.searchsorted(offsets)
            offsets = offsets - before[passed] + width * passed
        result = data.tobytes()
        return [
            result[start : stop - len(TERMINATOR)] for start, stop in pairwise(offsets.tolist())
        ]

    def _joined(self, text: Encoded) -> Ints:
        """The tokens that are joined to the next."""
        matches = (*self._matcher.find(text), *self._matcher.find_acronyms(text))
        found = [
            (size, starts, ranks) for size, starts, ranks in matches if size > 1 and len(starts)
        ]
        if not found:
            return np.arange(0)
        sizes = np.concatenate([np.full(len(starts), size) for size, starts, _ in found])
        starts, ranks = (np.concatenate([match[i] for match in found]) for i in (1, 2))
        order = np.lexsort((-sizes, starts))
        starts, sizes, ranks = starts[order], sizes[order], ranks[order]
        chosen = _choose(starts, starts + sizes, ranks)
        starts, gaps = starts[chosen], sizes[chosen] - 1
        return np.repeat(starts - (gaps.cumsum() - gaps), gaps) + np.arange(gaps.sum())


def masked(text: str) -> bytes | None:
    """The text with its markup blanked out, byte for byte. None if it has no markup.

    Nothing is joined inside a tag, or across one: the delimiter would take the tag's place.
    """
    pieces: list[str] = []
    position = 0
    for start, end, meaning in markup_spans(text):
        character = "" if text.startswith(("<", "&lt;"), start) else meaning
        fill = " " if character.isspace() else "x" if character.isalpha() else "|"
        lines = text[start:end].encode(errors="replace").split(b"\n")
        pieces += text[position:start], "\n".join(fill * len(line) for line in lines)
        position = end
    return "".join([*pieces, text[position:]]).encode(errors="replace") if pieces else None


def _choose(starts: Ints, stops: Ints, ranks: Ints) -> Ints:
    """Take matches best first, passing over those that overlap one already taken.

    A match ranks with the best inside it and then goes first, so "new york times" is never lost
    to "new york". Matches come sorted by start, the longer first.
    """
    lefts, rights = [np.arange(0)], [np.arange(0)]
    open_ones, step = np.arange(len(starts) - 1), 1
    while len(open_ones := open_ones[starts[open_ones + step] < stops[open_ones]]):
        lefts.append(open_ones)
        rights.append(open_ones + step)
        step += 1
        open_ones = open_ones[open_ones + step < len(starts)]
    left, right = np.concatenate(lefts), np.concatenate(rights)

    inside = stops[right] <= stops[left]
    best = ranks.copy()
    np.minimum.at(best, left[inside], ranks[right[inside]])
    sizes = stops - starts
    priority = best * (sizes.max() + 1) - sizes
    tie = priority[left] == priority[right]
    left_wins = np.where(tie, ranks[left] <= ranks[right], priority[left] < priority[right])
    winners, losers = np.where(left_wins, left, right), np.where(left_wins, right, left)

    # Each round takes every match that no living rival beats, and drops what those beat.
    alive = np.ones(len(starts), bool)
    while len(winners):
        beaten = np.zeros(len(starts), bool)
        beaten[losers] = True
        alive[losers[~beaten[winners]]] = False
        living = alive[winners] & alive[losers]
        winners, losers = winners[living], losers[living]
    return np.flatnonzero(alive)
