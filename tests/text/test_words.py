import base64
import random

import pytest
import reference

from collodb.text.encoding import encode
from collodb.text.texts import Texts
from collodb.text.tokenizer import Tokenizer


def read(text, keep_case=False, normalize=None, language=None):
    """Sentences as strings, with | for a boundary inside one."""
    encoded = encode(Texts.of([text.encode()]), Tokenizer(keep_case, normalize, language))
    keys = [key or "|" for key in encoded.vocabulary.take(encoded.words).to_pylist()]
    assert "".join(encoded.sentences.to_pylist()) == text + "\n\n"
    spans = zip(encoded.offsets, encoded.offsets[1:], strict=False)
    return [found for a, b in spans if (found := " ".join(keys[a:b]).strip("| "))]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("One two. Three, four", ["one two", "three | four"]),
        (
            "Mr. Smith and J. Doe left. So did I. Then",
            ["mr smith and j doe left", "so did i", "then"],
        ),
        ("The U.S.-led force, e.g. this", ["the u.s.-led force | e.g. this"]),
        ("See https://a.org/b?c=1, or me@a.co.uk.", ["see https://a.org/b?c=1 | or me@a.co.uk"]),
        ("rock--paper and well-known 'quotes'", ["rock | paper and well-known | quotes"]),
        ("3.14 and 1,000 but a,b", ["3.14 and 1,000 but a | b"]),
        ("a\n \nb\r\n\r\nc\n\u00a0\nd \u00a0\ne\r\nf", ["a", "b", "c", "d e f"]),
        ("ＡＢＣ１ İstanbul Straße", ["abc1 istanbul straße"]),
        ("zero\u200bwidth \ufeffmark left\u200e right", ["zero width mark left right"]),
        ("nul\0byte and \x1b[31mred\x1b[0m ink", ["nul | byte and red ink"]),
        ("good 👍🏽 night ❤️ all", ["good | night | all"]),
        ("東京タワーはTokyo2020", ["東京タワー は tokyo2020"]),
        ("x" * 129 + " " + "y" * 128, ["y" * 128]),
        ("", []),
    ],
)
def test_words_and_sentences(text, sentences):
    assert read(text) == sentences


@pytest.mark.parametrize(
    "encoder", [base64.b64encode, base64.encodebytes, base64.urlsafe_b64encode]
)
def test_base64_adds_next_to_no_words(encoder):
    blob = encoder(random.Random(0).randbytes(750_000)).decode()
    found = " ".join(read(f"red wine data:{blob} green tea")).replace("|", " ").split()
    assert found[:3] == ["red", "wine", "data"] and found[-2:] == ["green", "tea"]
    assert len(found) < 12


def test_stems_stay_apart_from_function_words():
    (found,) = read("He will be willing, having markets", normalize="stem", language="en")
    assert found.replace("\u2060", "*") == "he will be will* | having market"
    assert read("d'appels d'appel", normalize="stem", language="fr") == ["d'appel d'appel"]


def test_spans_point_at_the_words():
    rng, tokenizer = random.Random(3), Tokenizer(False, None, None)
    for _ in range(5):
        documents = ["É " + reference.text(rng) for _ in range(4)]
        texts = Texts.of(text.encode() for text in documents)
        encoded = encode(texts, tokenizer, spans=True)
        spans = zip(*encoded.spans(encoded.words.nonzero()[0]), strict=True)
        found = [texts.data[a:b].decode().lower() for a, b in spans]
        assert found == [word for text in documents for word in reference.grams(text, 1)]
