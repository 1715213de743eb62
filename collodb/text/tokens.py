"""Texts as tokens and sentences, with each word still as it was written.

Only the distinct chunks are cut into words, and array look-ups spread the answers over the text.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, cutting, given, languages
from collodb.text.arrays import Column, Flags, Ints
from collodb.text.chunks import chunks
from collodb.text.texts import Texts

Spans = Callable[[Ints], tuple[Ints, Ints]]
"""The bytes of `Texts.data` at which some tokens start and end."""


@dataclass(frozen=True)
class Tokens:
    """A boundary is a token with an empty string, and every sentence ends with one."""

    written: Column
    offsets: Ints
    """Where each sentence starts among the tokens, and where the last one ends."""
    edges: Ints
    """The same among the bytes."""
    first_sentences: Ints
    """Where each text starts among the sentences, and where the last one ends."""
    spans: Spans

    def sentences_of(self, tokens: Ints) -> Ints:
        return self.offsets.searchsorted(tokens, "right") - 1

    def texts_of(self, tokens: Ints) -> Ints:
        return self.offsets[self.first_sentences].searchsorted(tokens, "right") - 1


def tokenize(texts: Texts, phrases: bool = False) -> Tokens:
    """In `phrases`, which people type in lower case, any single letter can be an initial."""
    if texts.tokens is None:
        return _scan(texts, phrases)
    return _with_given(texts, texts.placed(texts.tokens))


def _scan(texts: Texts, phrases: bool = False) -> Tokens:
    coded, chunk_starts = chunks(texts)
    pieces = cutting.cut(coded.dictionary)
    spellings = pa.concat_arrays([pa.array([""]), pieces.words]).dictionary_encode()
    spelling_of = np.zeros(len(pieces.kinds), np.int32)
    spelling_of[pieces.kinds == cutting.WORD] = spellings.indices.to_numpy()[1:]

    # Taking each chunk's piece numbers as one string of bytes is quicker than as a list.
    numbers = np.arange(len(pieces.kinds), dtype=np.int32)
    spread = arrays.slices(numbers, 4 * pieces.offsets, pa.binary()).take(coded.indices)
    data, chunk_offsets = arrays.joined(spread)
    piece_of = data.view(np.int32)
    words = arrays.look_up(spelling_of, piece_of)

    ends = np.flatnonzero(arrays.look_up(pieces.kinds >= cutting.END, piece_of))
    points = np.flatnonzero(pieces.kinds.take(piece_of[ends]) == cutting.POINT)
    # A word in the chunk before, as in "A . b", is too far away to be abbreviated.
    points = points[pieces.starts.take(piece_of[ends[points]]) > 0]
    earlier, before, after = (words.take(ends[points] + step) for step in (-2, -1, 1))
    points = points[_abbreviates(spellings.dictionary, earlier, before, after, phrases)]
    dropped, ends = ends[points], np.delete(ends, points)
    kept_before = dropped - np.arange(len(dropped))

    def spans(tokens: Ints) -> tuple[Ints, Ints]:
        tokens = tokens + kept_before.searchsorted(tokens, "right")
        chunk = chunk_offsets.searchsorted((4 * tokens).astype(np.int32), "right") - 1
        origins, piece = chunk_starts.take(chunk), piece_of.take(tokens)
        return origins + pieces.starts.take(piece), origins + pieces.ends.take(piece)

    ends -= dropped.searchsorted(ends)
    edges = np.append(0, spans(ends)[1])
    written = Column(spellings.dictionary, np.delete(words, dropped))
    return Tokens(written, np.append(0, ends + 1), edges, edges.searchsorted(texts.offsets), spans)


def _abbreviates(
    spellings: pa.StringArray, earlier: Ints, before: Ints, after: Ints, phrases: bool
) -> Flags:
    """Whether a point between two words is that of an abbreviation or an initial."""
    titles, weak_titles, others, numbered, openers, labelled = _abbreviations()

    def among(listed: pa.StringArray, words: pa.StringArray) -> Flags:
        return arrays.flags(pc.is_in(words, listed))

    single = arrays.flags(pc.equal(pc.utf8_length(spellings), 1))
    dotted = arrays.flags(pc.ends_with(spellings, "."))
    listed = among(pa.concat_arrays([titles, weak_titles, others, numbered]), spellings)
    possible = single | dotted | listed
    doubtful = np.flatnonzero(possible.take(before))
    found = np.zeros(len(before), bool)
    if len(doubtful):
        word, following = spellings.take(before[doubtful]), spellings.take(after[doubtful])
        is_letter = pc.utf8_is_alpha if phrases else pc.utf8_is_upper
        is_initial = single[before[doubtful]] & arrays.flags(
            pc.and_(is_letter(word), pc.not_equal(word, "I"))
        )
        is_initial &= ~among(labelled, pc.utf8_lower(spellings.take(earlier[doubtful])))
        is_initial |= dotted[before[doubtful]]
        first = pc.utf8_slice_codeunits(following, 0, 1)
        is_number = arrays.flags(pc.utf8_is_digit(first))
        goes_on = is_number | arrays.flags(pc.utf8_is_lower(first))
        found[doubtful] = (
            among(titles, word)
            | ((is_initial | among(weak_titles, word)) & ~among(openers, following))
            | (among(others, word) & goes_on)
            | (among(numbered, word) & is_number)
        )
    return found


@cache
def _abbreviations() -> list[pa.StringArray]:
    """They are those of all languages, so that a query is cut as any text is."""
    titles, others, numbered = map(languages.in_any, ("titles", "abbreviations", "numbered"))
    usual = languages.in_any("common") | languages.function_words("en")
    openers = {word.capitalize() for word in usual if len(word) > 1}
    lists = (
        titles - others,
        (titles & others) | {word.upper() for word in titles},
        others | {word.lower() for word in titles | others},
        numbered | {word.lower() for word in numbered},
        openers - languages.in_any("particles"),
        languages.in_any("labelled"),
    )
    return [pa.array(list(words), pa.string()) for words in lists]


def _with_given(texts: Texts, ready: pa.Table) -> Tokens:
    """Scan the texts that need it, and put the ready-made tokens of the others among them."""
    data = np.frombuffer(texts.data, np.uint8)
    is_ready = np.zeros(len(texts.offsets) - 1, bool)
    is_ready[ready["text"].to_numpy()] = True
    # A blank text yields just the boundary that ends it.
    blanked = np.where(np.repeat(is_ready, np.diff(texts.offsets)), np.uint8(ord("\n")), data)
    scanned = _scan(Texts(blanked.tobytes(), texts.offsets))
    starts, ends = scanned.spans(np.arange(scanned.offsets[-1]))
    closes = np.zeros(len(starts), bool)
    closes[scanned.offsets[1:] - 1] = True
    own = ~is_ready[texts.offsets.searchsorted(starts, "right") - 1]

    forms, ready_starts, ready_ends, last = given.words(data, ready)
    # A sentence reaches to the next one's first token, or to the end of its text.
    limits = texts.offsets[texts.offsets.searchsorted(ready_starts[last], "right")]
    reach = np.minimum(np.append(ready_starts, len(data))[last + 1], limits)
    spellings = pa.concat_arrays([scanned.written.strings, forms]).dictionary_encode()
    ready_words = spellings.indices.to_numpy()[len(scanned.written.strings) :]

    starts = np.concatenate([starts[own], ready_starts, ready_ends[last]])
    order = starts.argsort(kind="stable")
    starts, ends = starts[order], np.concatenate([ends[own], ready_ends, reach])[order]
    words = np.concatenate([scanned.written.places[own], ready_words, np.zeros_like(last)])
    closes = np.concatenate([closes[own], np.zeros(len(forms), bool), np.ones(len(last), bool)])
    offsets = np.append(0, np.flatnonzero(closes[order]) + 1)
    edges = np.append(0, ends[offsets[1:] - 1])
    return Tokens(
        Column(spellings.dictionary, words[order].astype(np.int32)),
        offsets,
        edges,
        edges.searchsorted(texts.offsets),
        lambda tokens: (starts[tokens], ends[tokens]),
    )
