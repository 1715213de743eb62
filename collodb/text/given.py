"""Ready-made tokens: their plain text, their words, and the marked text that digests are of."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, languages
from collodb.text.arrays import Ints

Sentences = Sequence[Sequence[tuple[Any, ...]]]
"""A token is its form, lemma, tag and whether a space follows, then maybe its head and relation."""

MAX_WORD = 128
"""Characters in the longest word. Anything longer is a boundary, like punctuation."""
CLITIC = "(?i)^(?:['’](?:s|m|d|re|ve|ll)|n['’]t)$"
"""An ending that a treebank or a model parts from its word."""

_MARK, _GLUE = "\ufdd0", "\ufdd1"
_UNSAFE = re.compile(f"[\\s\0- {_MARK}\u200b]+")
_FIELD = f"([^{_MARK}\0- ]*){_MARK}"
_TOKEN = re.compile(f"{_FIELD * 3}({_GLUE}?) ")


@lru_cache(1 << 16)
def _safe(field: str) -> str:
    return _UNSAFE.sub("\u00a0", field).strip()


def write(sentences: Sentences) -> str:
    """The tokens as one text, with lemmas and tags between marks. It must never change: digests
    and generated ids are made from it, and format 1 stored it."""
    return "\n\n".join("".join(_marked(*token[:4]) for token in tokens) for tokens in sentences)


def _marked(form: str, lemma: str, tag: str, space_after: bool) -> str:
    glue = "" if space_after else _GLUE
    return f"{_safe(form)}{_MARK}{_safe(lemma)}{_MARK}{_safe(tag)}{_MARK}{glue} "


def from_marked(text: str) -> bytes | Sentences:
    """A text of format 1 as `Texts.of` takes it."""
    if _MARK not in text or _TOKEN.sub("", text).strip("\n"):
        return text.encode()
    return [
        [(form, lemma, tag, not glue) for form, lemma, tag, glue in _TOKEN.findall(sentence)]
        for sentence in text.split("\n\n")
    ]


def is_elision(form: str) -> bool:
    return form[-1:] in ("'", "’") and form[:-1].lower() in languages.in_any("elisions")


def lay_out(documents: dict[int, Sentences]) -> tuple[dict[int, bytes], pa.Table]:
    """The plain text of each numbered document, and one row for each of their tokens."""
    kept = [
        (number, sentence)
        for number, document in documents.items()
        for sentence in document
        if any(_safe(token[0]) for token in sentence)
    ]
    rows = list(chain.from_iterable(sentence for _, sentence in kept))
    sizes = np.array([len(sentence) for _, sentence in kept], int)
    sentence = np.repeat(np.arange(len(kept)), sizes)
    first = arrays.offsets_of(sizes)[sentence]
    forms, lemmas, tags, relations = (
        pa.array([_safe(row[i]) if i < len(row) else "" for row in rows], pa.string())
        for i in (0, 1, 2, 5)
    )
    heads = np.array([row[4] if len(row) > 4 else 0 for row in rows], int)
    spaced = np.array([row[3] for row in rows], bool) & ~arrays.each(is_elision, forms, bool)

    # A token without a form is left out, and so are links to it.
    shown = arrays.flags(pc.not_equal(forms, ""))
    places = arrays.offsets_of(shown)
    targets = np.where(
        (heads > 0) & (heads <= sizes[sentence]), first + heads - 1, np.arange(len(rows))
    )
    heads = np.where(shown[targets], places[targets] - places[:-1], 0)[shown]
    forms, sentence, spaced = forms.filter(shown), sentence[shown], spaced[shown]
    text = np.array([number for number, _ in kept], int)[sentence]
    last = np.diff(sentence, append=len(kept)) > 0
    gaps = np.where(last, 2 * (np.diff(text, append=-1) == 0), spaced)

    plain = pc.replace_substring(forms, "\u00a0", " ")
    pieces = pc.binary_join_element_wise(plain, pa.array(["", " ", "\n\n"]).take(gaps), "")
    data, offsets = arrays.joined(pieces)
    origins = offsets[text.searchsorted([*documents, max(documents) + 1])]
    starts = offsets[:-1] - offsets[text.searchsorted(text)]
    tokens = {
        "text": text,
        "start": starts,
        "end": starts + pc.binary_length(plain).to_numpy(),
        "last": last,
        "lemma": lemmas.filter(shown),
        "tag": tags.filter(shown),
        "relation": relations.filter(shown),
        "head": heads,
    }
    texts = {n: data[origins[i] : origins[i + 1]].tobytes() for i, n in enumerate(documents)}
    return texts, pa.table(tokens)


def words(data: Any, tokens: pa.Table) -> tuple[pa.StringArray, Ints, Ints, Ints]:
    """The tokens with each clitic joined to its word, as in plain text: their forms (empty for
    punctuation), starts and ends, and which of them end sentences."""
    starts, ends, last = (tokens[name].to_numpy() for name in ("start", "end", "last"))
    forms = arrays.between(data, starts, ends)
    is_word = arrays.each(_is_word, forms, bool)
    leans = arrays.each(is_elision, forms, bool)[:-1]
    leans |= arrays.flags(pc.match_substring_regex(forms, CLITIC))[1:]
    apart = ~(leans & is_word[:-1] & is_word[1:] & (ends[:-1] == starts[1:]))
    opens, closes = np.append(True, apart), np.append(apart, True)
    forms = pc.replace_substring(arrays.between(data, starts[opens], ends[closes]), " ", "\u00a0")
    forms = pc.if_else(arrays.each(_is_word, forms, bool), forms, "")
    return forms, starts[opens], ends[closes], np.flatnonzero(last[closes])


def _is_word(form: str) -> bool:
    return len(form) <= MAX_WORD and any(map(str.isalnum, form))
