"""Giving our words the analyses that a treebank or a model made of its own tokens."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import given
from collodb.text.arrays import Column, Ints
from collodb.text.forms import folded
from collodb.text.tokens import Tokens

_SLIGHT = ("PUNCT", "SYM", "PART", "X")


@dataclass(frozen=True)
class Analysed:
    """For each token."""

    lemmas: Column
    tags: Column
    relations: Column
    heads: Ints


def align(tokens: Tokens, data: bytes, analyses: pa.Table) -> Analysed:
    """The analyses are in order, with their places in `data`."""
    total = len(tokens.written.places)
    starts, ends = tokens.spans(np.arange(total))
    their_starts, their_ends = analyses["start"].to_numpy(), analyses["end"].to_numpy()
    heads = np.arange(len(analyses)) + analyses["head"].to_numpy()
    first, beyond = their_ends.searchsorted(starts, "right"), their_starts.searchsorted(ends)
    at = np.flatnonzero((first < beyond) & (tokens.written.places > 0))
    first, beyond = first[at], beyond[at]
    lemmas = _column(analyses["lemma"], total, at, first)

    # One of theirs that covers several of our words has no lemma for any, and one head for all.
    shares = np.flatnonzero(first[1:] == beyond[:-1] - 1)
    lemmas.places[at[shares]] = lemmas.places[at[shares + 1]] = 0
    lemmas.change(at[their_ends[first] > ends[at]], lambda lemma: lemma.removesuffix("."))
    cores, tops = first.copy(), first.copy()
    several = np.flatnonzero(beyond - first > 1)
    if len(several):
        parts = _Parts(data, analyses, heads)
        merged = [parts.merge(a, b) for a, b in np.column_stack([first, beyond])[several].tolist()]
        cores[several], tops[several], merged_lemmas = zip(*merged, strict=True)
        lemmas.put(at[several], pa.array(merged_lemmas, pa.string()))
    lemmas.strings = folded(lemmas.strings, keep_case=False)

    targets = np.minimum(ends.searchsorted(their_starts[heads[tops]], "right"), total - 1)
    is_linked = (heads[tops] != tops) & (tokens.sentences_of(targets) == tokens.sentences_of(at))
    is_first = np.diff(tops, prepend=-1) != 0
    offsets = np.zeros(total, np.int32)
    offsets[at] = np.where(is_linked & is_first, targets - at, 0)
    tags = _column(analyses["tag"], total, at, cores)
    return Analysed(
        lemmas, tags, _column(analyses["relation"], total, at[is_first], tops[is_first]), offsets
    )


def _column(values: pa.ChunkedArray, total: int, at: Ints, rows: Ints) -> Column:
    column = Column(pa.array([""]), np.zeros(total, np.int32))
    coded = pc.take(values, rows).combine_chunks().dictionary_encode()
    column.put(at, coded.dictionary, coded.indices.to_numpy())
    return column


class _Parts:
    """One analysis for a word of ours that is several tokens of theirs."""

    def __init__(self, data: bytes, analyses: pa.Table, heads: Ints) -> None:
        self.data, self.heads = data, heads.tolist()
        self.starts, self.ends = (analyses[name].to_numpy().tolist() for name in ("start", "end"))
        self.lemmas, self.tags, self.relations = (
            analyses[name].to_numpy().tolist() for name in ("lemma", "tag", "relation")
        )

    def text(self, first: int, last: int) -> str:
        return self.data[self.starts[first] : self.ends[last]].decode()

    def merge(self, first: int, beyond: int) -> tuple[int, int, str]:
        """The part that gives the tag, the part that gives the relation, and the lemma."""
        whole, last = range(first, beyond), beyond - 1
        while first < last and given.is_elision(self.text(first, first)):
            first += 1
        while first < last and re.match(given.CLITIC, self.text(last, last)):
            last -= 1
        content = range(first, last + 1)

        def merit(part: int) -> tuple[bool, bool, int]:
            head = self.heads[part]
            return self.tags[part] not in _SLIGHT, head == part or head not in content, part

        core = top = max(content, key=merit)
        for _ in whole:
            top = self.heads[top] if self.heads[top] in whole else top
        if first == last or not self.lemmas[core]:
            return core, top, self.lemmas[core]
        # "decision-makers" is a form of "decision-maker", but "well-known" is none of "well-know".
        inflects = self.tags[core] == "NOUN" or (
            self.tags[core] == "VERB" and self.relations[top] not in ("amod", "acomp")
        )
        lemma = self.text(first, last)
        if core == last and inflects:
            lemma = lemma.removesuffix(self.text(last, last)) + self.lemmas[core]
        return core, top, "".join(lemma.split())
