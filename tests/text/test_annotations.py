"""Ready-made tokens and models' analyses, and reading stored sentences back."""

import os
import pickle
import random
from importlib.util import find_spec

import numpy as np
import pyarrow as pa
import pytest

from collodb import Index
from collodb.errors import CollodbError
from collodb.text import given, models, stored
from collodb.text.encoding import encode
from collodb.text.texts import Texts
from collodb.text.tokenizer import Tokenizer

PLAIN = Tokenizer(False, None, None)
MODEL = "en_core_web_sm"
LISTS = ("lemmas", "tags", "relations", "heads", "starts", "ends")
TREEBANK = [
    [
        ("L'", "le", "DET", False, 2, "det"),
        ("acide", "acide", "NOUN", True, 4, "nsubj"),
        ("", "", "", True, 0, ""),
        ("vient", "venir", "VERB", True, 0, "root"),
        ("d’", "de", "ADP", True, 6, "case"),
        ("Alger", "Alger", "PROPN", False, 4, "obl"),
        (".", ".", "PUNCT", True, 4, "punct"),
    ],
    [],
    [("New York", "", "", True), ("a.b", "", "", False), ("東京都", "", "", True)],
]
needs_model = pytest.mark.skipif(
    not find_spec(MODEL) and not os.environ.get("COLLODB_TEST_ALL"), reason=f"needs {MODEL}"
)


def rows(encoded):
    """As `_collodb.sentences` holds them."""
    none = pa.nulls(len(encoded.sentences), pa.list_(pa.int32()))
    return pa.table(
        {
            "doc": encoded.documents,
            "words": pa.ListArray.from_arrays(encoded.offsets, encoded.words),
            "text": encoded.sentences,
            **{name: encoded.annotations.get(name, none) for name in LISTS},
        }
    )


def described(encoded):
    """For each sentence its text, then each word with its lemma, tag, relation and head."""
    strings, found = encoded.vocabulary.to_pylist(), []
    for row in rows(encoded).to_pylist():
        words = row["words"]
        lemmas, tags, relations, heads = (row[name] or [0] * len(words) for name in LISTS[:4])
        heads = [words[i + head] if head else 0 for i, head in enumerate(heads)]
        entries = zip(words, lemmas, tags, relations, heads, strict=True)
        found += [row["text"], *("/".join(strings[i] for i in e).rstrip("/") for e in entries)]
    return [line for line in found if line]


def read_back(encoded, **options):
    vocabulary = pa.table({"id": np.arange(len(encoded.vocabulary)), "word": encoded.vocabulary})
    return stored.texts(rows(encoded), vocabulary, **options)


def test_ready_made_tokens_are_plain_text_with_annotations():
    encoded = encode(Texts.of([b"Red wine.", TREEBANK, [], b"Tea"]), PLAIN)
    assert described(encoded) == [
        *["Red wine.\n\n", "red", "wine"],
        "L'acide vient d’Alger.\n\n",
        "l'acide/acide/NOUN/nsubj/vient",
        "vient/venir/VERB/root",
        "d'alger/alger/PROPN/obl/vient",
        *["New York a.b東京都\n\n", "new\u00a0york", "a.b", "東京都"],
        *["\n\n", "Tea\n\n", "tea"],
    ]
    assert encoded.documents.tolist() == [0, 1, 1, 2, 3]
    assert encoded.annotations["tags"].is_valid().to_pylist() == [False, True, False, False, False]
    assert encoded.annotations["starts"][2].as_py() == [0, 9, 12, 21]


def test_given_lemmas_count_with_their_elisions():
    for keep_case, keys in ((False, "l'acide venir d'alger"), (True, "L'acide venir d'Alger")):
        encoded = encode(Texts.of([TREEBANK[:1]]), Tokenizer(keep_case, "lemma", "fr"))
        assert encoded.vocabulary.take(encoded.words[:3]).to_pylist() == keys.split()


def test_digests_are_of_the_marked_text_of_format_1():
    marked = given.write(
        [[("a b", "c", "D", False, 2, "x"), ("e", "", "", True)], [TREEBANK[0][3]]]
    )
    assert (
        marked.translate({0xFDD0: "|", 0xFDD1: "+"}) == "a\u00a0b|c|D|+ e||| \n\nvient|venir|VERB| "
    )
    headless = [[token[:4] for token in sentence] for sentence in TREEBANK]
    upgraded = Texts.of([given.from_marked(given.write(TREEBANK))])
    assert described(encode(upgraded, PLAIN)) == described(encode(Texts.of([headless]), PLAIN))
    assert given.from_marked("a stray \ufdd0") == "a stray \ufdd0".encode()


@pytest.mark.parametrize("settings", [(False, None, None), (True, "lemma", "fr")])
def test_stored_sentences_count_again_as_their_source_would(settings):
    texts = Texts.of([TREEBANK, b"Red, wine. Tea", [], TREEBANK[2:], TREEBANK])
    again, tokenizer = read_back(encode(texts, PLAIN)), Tokenizer(*settings)
    assert described(encode(again, tokenizer)) == described(encode(texts, tokenizer))
    assert described(encode(again.only(np.array([1, 4])), tokenizer)) == described(
        encode(Texts.of([b"Red, wine. Tea", TREEBANK]), tokenizer)
    )


PIECES = [
    *"a B US Dr. E. co- R&D C++ .NET #x @y www. http:// é 1 ² innen 図書 館 ก א ـ ﹰ 😀".split(),
    *".,!?:*\"'’-_>)。&#@+/\u00ad\u00a0\u0301\u200d\0",
    *[" "] * 8,
    *["\n", "\n", "\r\n", "\n\n", "\n> ", "-\n", ". ", "\x1b[0m", "Ab1" * 25],
]


def test_a_text_reads_the_same_in_any_company_and_its_sentences_alone_have_its_words():
    rng = random.Random(5)
    texts = ["".join(rng.choices(PIECES, k=rng.randrange(30))).encode() for _ in range(3000)]
    whole = encode(Texts.of([*texts, TREEBANK]), PLAIN, spans=True)
    alone = [line for text in texts[:150] for line in described(encode(Texts.of([text]), PLAIN))]
    assert described(whole)[: len(alone)] == alone

    at = np.flatnonzero(whole.words)
    edges = np.cumsum([0, *(len(text.encode()) for text in whole.sentences.to_pylist())])
    origins = edges[whole.offsets.searchsorted(at, "right") - 1]
    for found, wanted in zip(stored.spans(rows(whole)), whole.spans(at), strict=True):
        assert (found[at] + origins).tolist() == wanted.tolist()


def test_a_missing_model_says_how_to_get_it():
    with pytest.raises(CollodbError, match=r"spacy download xx_none|\[annotate\]"):
        models.located("xx_none")


@needs_model
def test_a_models_analyses_are_aligned_to_our_words():
    text = "  Dr. Reed's decision-makers didn't make a diffi-\ncult   décision."
    tokenizer = pickle.loads(pickle.dumps(Tokenizer(False, None, None, MODEL)))
    encoded = encode(Texts.of([text.encode(), b"", TREEBANK[:1]]), tokenizer)
    found = described(encoded)
    assert found[1:9] == [
        "dr/dr/PROPN/compound/reed's",
        "reed's/reed/PROPN/poss/decision-makers",
        "decision-makers/decision-maker/NOUN/nsubj/make",
        "didn't/do/AUX/aux/make",
        "make/make/VERB/root",
        "a/a/DET/det/décision",
        "difficult/difficult/ADJ/amod/décision",
        "décision/décision/NOUN/dobj/make",
    ]
    assert found[-2] == "vient/venir/VERB/root"

    # They survive a recount without the model, and give the lemmas that count.
    assert described(encode(read_back(encoded), PLAIN)) == found
    lemmas = described(encode(read_back(encoded), Tokenizer(False, "lemma", "en")))
    assert lemmas[3].startswith("decision-maker/")
    cleared = described(encode(read_back(encoded, keep_analyses=False), PLAIN))
    assert cleared[1] == "dr" and cleared[-2] == found[-2]


@needs_model
def test_analyses_do_not_depend_on_batches_or_processes():
    texts = [b"She gave up a stiff drink.", b"They took part. " * 3, b"old dogs bark and " * 120]
    here = Tokenizer(False, None, None, MODEL, processes=0)
    alone = [line for text in texts for line in described(encode(Texts.of([text]), here))]
    pooled = Tokenizer(False, None, None, MODEL, processes=1)
    assert described(encode(Texts.of(texts), pooled)) == alone
    assert "up/up/ADP/prt/gave" in alone and "/" in alone[-1]


@needs_model
def test_an_index_remembers_its_model_and_needs_it_only_to_annotate(tmp_path, monkeypatch):
    index = Index(tmp_path / "a.duckdb")
    index.add([{"id": "a", "text": "She made a decision."}], annotate=MODEL, threads=1)
    index.add([{"id": "b", "text": "They make decisions."}], threads=1)
    monkeypatch.setattr(models, "complete", None)
    pattern = '[lemma="make"] []? [lemma="decision" & pos="NOUN"]'
    assert index.kwic(pattern)["doc_id"].to_pylist() == ["a", "b"]
    index.remove(["a"])
    index.rebuild(max_n=2)
    index.check()
    assert index.kwic(pattern)["node"].to_pylist() == ["make decisions"]
