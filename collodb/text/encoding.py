"""Texts to the keys that are counted, with their languages and annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.text import arrays, detection, languages
from collodb.text import forms as folding
from collodb.text.alignment import Analysed, align
from collodb.text.arrays import Column, Ints
from collodb.text.spelling import fold
from collodb.text.texts import Texts
from collodb.text.tokenizer import Tokenizer
from collodb.text.tokens import Spans, Tokens, tokenize


@dataclass(frozen=True)
class Encoded:
    """Texts as one run of tokens. Token 0 is a boundary, and every sentence ends with one."""

    vocabulary: pa.StringArray
    """Distinct strings. A few may be those of no token."""
    words: Ints
    """For each token, the place of its key in `vocabulary`."""
    forms: Ints | None
    """The same for its spelling before stemming, if there is any stemming."""
    offsets: Ints
    """Where each sentence starts among the tokens, and where the last one ends."""
    documents: Ints
    """For each sentence, the number of its text."""
    sentences: pa.StringArray
    languages: pa.StringArray | None = None
    """For each text, the language detected, whatever is pinned; null without evidence."""
    annotations: dict[str, pa.ListArray] = field(default_factory=dict)
    """Those of lemmas, tags, relations, heads, starts and ends that any sentence has: for each
    sentence null, or a value for each token. The first three are places in `vocabulary`."""
    spans: Spans | None = None


def encode(texts: Texts, tokenizer: Tokenizer, spans: bool = False) -> Encoded:
    tokens = tokenize(texts)
    folding.mend(tokens)
    written = tokens.written
    lower = folding.folded(written.strings, keep_case=False)
    scores = detection.score(tokens, lower)
    detected = detection.detected(scores)
    language_of = detection.likeliest(scores, tokenizer.pinned or ["en"])

    if tokenizer.keep_case:
        forms = Column(folding.folded(written.strings, keep_case=True), written.places)
    else:
        forms = Column(lower, written.places.copy())
        if "tr" in tokenizer.pinned:
            folding.dot_turkish(forms, tokens, language_of == tokenizer.pinned.index("tr"))
        at = folding.acronyms(tokens, lower, detected)
        forms.put(at, folding.folded(written.strings.take(written.places[at]), keep_case=True))

    analyses = None if texts.analyses is None else texts.placed(texts.analyses)
    if tokenizer.annotate:
        from collodb.text import models

        analyses = models.complete(analyses, texts, tokens, tokenizer.annotate, tokenizer.processes)
    analysed = align(tokens, texts.data, analyses) if analyses else None

    columns = {"words": forms}
    if tokenizer.normalize:
        columns = {"words": _keys(tokens, forms, analysed, language_of, tokenizer), "forms": forms}
    if analysed:
        columns |= {name: getattr(analysed, name) for name in ("lemmas", "tags", "relations")}
    vocabulary, ids = _numbered(columns)
    documents = np.repeat(np.arange(len(detected)), np.diff(tokens.first_sentences))
    return Encoded(
        vocabulary=vocabulary,
        words=ids.pop("words"),
        forms=ids.pop("forms", None),
        offsets=tokens.offsets.astype(np.int32),
        documents=documents,
        sentences=arrays.slices(texts.data, tokens.edges),
        languages=detected,
        annotations=_annotations(texts, tokens, documents, ids, analysed),
        spans=tokens.spans if spans else None,
    )


def _keys(
    tokens: Tokens,
    forms: Column,
    analysed: Analysed | None,
    language_of: Ints,
    tokenizer: Tokenizer,
) -> Column:
    """Stems or lemmas, each by the language of its text."""
    keys = Column(forms.strings, forms.places.copy())
    language_at = np.repeat(language_of, np.diff(tokens.offsets[tokens.first_sentences]))
    has_lemma = np.zeros(len(keys.places), bool)
    if analysed and tokenizer.normalize == "lemma":
        at = analysed.lemmas.where(arrays.flags(pc.not_equal(analysed.lemmas.strings, "")))
        has_lemma[at] = True
        spelt, lemmas, tags = (
            column.strings.take(column.places[at]).to_pylist()
            for column in (forms, analysed.lemmas, analysed.tags)
        )
        if tokenizer.keep_case:
            is_first = tokens.offsets[tokens.sentences_of(at)] == at
            lemmas = list(map(_cased, lemmas, spelt, tags, is_first.tolist()))
        codes = (tokenizer.pinned[i] for i in language_at[at].tolist())
        keys.put(at, pa.array(map(tokenizer.reduced, spelt, codes, lemmas), pa.string()))
    for number, code in enumerate(tokenizer.pinned):
        at = np.flatnonzero((language_at == number) & ~has_lemma)
        keys.change(at, partial(tokenizer.reduced, code=code))
    used = np.zeros(len(keys.strings), bool)
    used[keys.places] = True
    return Column(pc.if_else(used, keys.strings, ""), keys.places)


def _cased(lemma: str, form: str, tag: str, is_first: bool) -> str:
    """Lemmas are stored in lower case. They take their form's capitals, if those are its own."""
    if is_first and tag != "PROPN":
        return lemma
    content = form[max(form.lower().find(lemma[:2]), 0) :]
    letters = zip(lemma, content.ljust(len(lemma)), strict=False)
    return "".join(theirs if theirs.lower() == ours else ours for ours, theirs in letters)


def _numbered(columns: dict[str, Column]) -> tuple[pa.StringArray, dict[str, Ints]]:
    """One vocabulary for all the columns, and each column's places in it."""
    coded = pa.concat_arrays([column.strings for column in columns.values()]).dictionary_encode()
    sizes = np.cumsum([len(column.strings) for column in columns.values()])
    tables = zip(columns.items(), np.split(coded.indices.to_numpy(), sizes), strict=False)
    return coded.dictionary, {
        name: arrays.look_up(ids, column.places) for (name, column), ids in tables
    }


def _annotations(
    texts: Texts, tokens: Tokens, documents: Ints, ids: dict[str, Ints], analysed: Analysed | None
) -> dict[str, pa.ListArray]:
    values = {**ids, "heads": analysed.heads} if analysed else {}
    held = {name: np.logical_or.reduceat(v, tokens.offsets[:-1]) for name, v in values.items()}
    if analysed:
        held["heads"] = held["relations"] = held["heads"] | held["relations"]
    sizes = np.diff(tokens.offsets)
    if texts.tokens is not None:
        origins = np.repeat(tokens.edges[:-1], sizes)
        starts, ends = tokens.spans(np.arange(len(origins)))
        values |= {"starts": starts - origins, "ends": ends - origins}
        held["starts"] = held["ends"] = np.isin(documents, texts.tokens["text"].to_numpy())
    return {
        name: pa.ListArray.from_arrays(
            arrays.offsets_of(sizes * chosen).astype(np.int32),
            values[name][np.repeat(chosen, sizes)].astype(np.int32),
            mask=pa.array(~chosen),
        )
        for name, chosen in held.items()
        if chosen.any()
    }


def readings(phrases: Sequence[str], tokenizer: Tokenizer) -> list[list[list[str]]]:
    """For each word of each phrase, the keys that it may have in an index, the likeliest first.

    A phrase is too short to show its language, or whether a word is an acronym. Punctuation
    between its words has the one key "".
    """
    tokens = tokenize(Texts.of(phrase.encode(errors="replace") for phrase in phrases), phrases=True)
    folding.mend(tokens)
    keys = [_readings(word, tokenizer) for word in tokens.written.strings.to_pylist()]
    places = tokens.written.places.tolist()
    found = []
    for first, beyond in pairwise(tokens.offsets[tokens.first_sentences].tolist()):
        words = [i for i in range(first, beyond) if places[i]]
        found.append([keys[i] for i in places[words[0] : words[-1] + 1]] if words else [[""]])
    return found


def _readings(word: str, tokenizer: Tokenizer) -> list[str]:
    codes = tokenizer.pinned or ("en",)
    keys = [tokenizer.reduced(fold(word, tokenizer.keep_case, c == "tr"), c) for c in codes]
    word = fold(word, keep_case=True)
    acronym = word.upper().replace("'S", "'s")
    if not tokenizer.keep_case and acronym in languages.in_any("acronyms"):
        is_own = any(word in languages.language(code).acronyms for code in ("en", *codes))
        keys.insert(0 if is_own else len(keys), acronym)
    return list(dict.fromkeys(keys))


def phrase_keys(phrase: str, tokenizer: Tokenizer) -> list[str]:
    """The likeliest keys of a short text in order, with "" for each boundary between its words."""
    return [keys[0] for keys in readings([phrase], tokenizer)[0]]
