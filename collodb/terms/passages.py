"""Stored documents and new texts in one shape, so that they are weighed by the same statements."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import arrays, blocks, vocabulary
from collodb.derived.familiarity import familiarity
from collodb.query import texts
from collodb.sources.markup import plain_field
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms.corpus import Corpus
from collodb.text import languages
from collodb.text.encoding import Encoded, encode
from collodb.text.texts import Ints, Texts

BATCH = 6_000_000
"""Characters of new text that are weighed together."""

Fetch = Callable[[pa.Table], pa.Table]
"""From some (doc, sentence) to their rows with `text`, in order."""

_UNSEEN = pa.schema(
    {
        "language": pa.string(),
        "id": pa.int32(),
        "word": pa.string(),
        "bare": pa.int32(),
        "label": pa.string(),
        "is_listed": pa.bool_(),
        "familiarity": pa.float64(),
    }
)


@dataclass(frozen=True)
class Passages:
    sentences: pa.Table
    """Those of whole documents: doc_id (a number), language, sentence and words."""
    unseen: pa.Table
    """The words that the corpus lacks, in each language."""
    fetch: Fetch

    def load(self, session: Session) -> None:
        """Fill `temp.term_vocabulary` and `temp.term_mentions`."""
        words = blocks.whole(self.sentences["words"])
        coded = blocks.whole(self.sentences["language"]).dictionary_encode()
        codes = np.repeat(coded.indices.to_numpy(), pc.list_value_length(words).to_numpy())
        pairs = pc.unique(codes.astype(np.int64) << 32 | words.flatten().to_numpy()).to_numpy()
        used = pa.table(
            {"language": coded.dictionary.take(pairs >> 32), "id": pairs.astype(np.int32)}
        )
        ids = pairs.astype(np.int32)
        is_used = np.bincount(ids, minlength=ids.max() + 2) > 0
        mask = {"is_used": np.packbits(is_used).tobytes(), "beyond": len(is_used) - 1}
        session.run("terms/mentions", given=self.sentences, used=used, unseen=self.unseen, **mask)


def stored(session: Session, corpus: Corpus, documents: str) -> Iterator[Passages]:
    """The `doc`s of a relation."""
    for rows, detected in blocks.rows(session, documents):
        in_force = pa.array(map(corpus.languages.get, detected.to_pylist()), pa.string())
        nth = arrays.changes(rows["doc"].to_numpy()).cumsum() - 1
        sentences = rows.select(["doc", "sentence", "words"]).rename_columns({"doc": "doc_id"})
        sentences = sentences.append_column("language", in_force.take(nth))
        yield Passages(sentences, _UNSEEN.empty_table(), partial(texts.sentences, session))


def new(session: Session, corpus: Corpus, given: Sequence[str]) -> Iterator[Passages]:
    """Texts that are not in the corpus, numbered from 0."""
    settings = Settings.load(session)
    batches = np.cumsum([len(text) for text in given], dtype=np.int64) // BATCH
    for numbers in np.split(np.arange(len(given)), np.flatnonzero(np.diff(batches)) + 1):
        if len(numbers):
            batch = given[numbers[0] : numbers[-1] + 1]
            plain = batch if settings.keep_markup else list(map(plain_field, batch))
            yield _encoded(session, settings, corpus, plain, int(numbers[0]))


def _encoded(
    session: Session, settings: Settings, corpus: Corpus, batch: Sequence[str], first: int
) -> Passages:
    tokenizer = settings.tokenizer()
    encoded = encode(Texts.of(text.encode(errors="replace") for text in batch), tokenizer)
    if settings.normalize == "lemma":
        encoded = _lemmatised(session, encoded)
    keys, bare = encoded.vocabulary, tokenizer.bare(encoded.vocabulary)
    both = pa.concat_arrays([keys, bare]).dictionary_encode()
    wanted = pa.table({"word": both.dictionary, "place": np.arange(len(both.dictionary))})
    found = session.table("terms/word_ids", wanted=wanted).take(both.indices)
    ids, bare_ids = np.split(found["id"].to_numpy(), 2)

    assert encoded.languages is not None
    pinned = languages.pinned(settings.language)
    in_force = [
        code if code and (not pinned or code in pinned) else corpus.languages[None]
        for code in encoded.languages.to_pylist()
    ]
    numbers = encoded.documents
    spoken = pa.array(in_force, pa.string()).take(numbers)
    of_token = np.repeat(numbers, np.diff(encoded.offsets))
    is_unseen = found["is_unseen"].to_numpy()[encoded.words] & (encoded.words > 0)
    unseen = [_UNSEEN.empty_table()]
    for code in set(in_force):
        tokens = np.flatnonzero(is_unseen & (np.array(in_force) == code)[of_token])
        own, firsts = np.unique(encoded.words[tokens], return_index=True)
        spelt: Ints = own if encoded.forms is None else encoded.forms[tokens[firsts]]
        columns = [
            pa.repeat(code, len(own)),
            ids[own],
            keys.take(own),
            bare_ids[own],
            keys.take(spelt),
            vocabulary.listed(keys.take(own)) & vocabulary.bit(code) != 0,
            familiarity(code, bare.take(own)) / 100,
        ]
        unseen.append(pa.table(columns, schema=_UNSEEN))

    lists = pa.nulls(len(numbers), pa.list_(pa.int32()))
    rows = pa.table(
        {
            "doc": numbers.astype(np.int64) + first,
            "sentence": (np.arange(len(numbers)) - numbers.searchsorted(numbers)).astype(np.int32),
            "words": pa.ListArray.from_arrays(encoded.offsets, ids[encoded.words]),
            "starts": lists,
            "ends": lists,
            "text": encoded.sentences,
        }
    )

    def fetch(wanted: pa.Table) -> pa.Table:
        return rows.filter(np.isin(sentence_keys(rows), sentence_keys(wanted)))

    sentences = rows.select(["doc", "sentence", "words"]).rename_columns({"doc": "doc_id"})
    return Passages(sentences.append_column("language", spoken), pa.concat_tables(unseen), fetch)


def _lemmatised(session: Session, encoded: Encoded) -> Encoded:
    """With the lemma that the corpus most often gives each form; it may have come from a model."""
    assert encoded.forms is not None
    size = len(encoded.vocabulary)
    wanted = pa.table({"word": encoded.vocabulary, "place": np.arange(size)})
    found = session.table("terms/lemmas", wanted=wanted)
    places = np.zeros(size, np.int32)
    places[found["place"].to_numpy()] = np.arange(size, size + len(found))
    known = places.take(encoded.forms)
    return replace(
        encoded,
        vocabulary=pa.concat_arrays([encoded.vocabulary, *found["lemma"].chunks]),
        words=np.where(known > 0, known, encoded.words),
    )


def sentence_keys(rows: pa.Table) -> Ints:
    """One number for each (doc, sentence), in their order."""
    return np.asarray(rows["doc"].to_numpy().astype(np.int64) << 32 | rows["sentence"].to_numpy())
