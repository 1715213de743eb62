import pickle

import pytest
import reference
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from collodb.sklearn import PhraseVectorizer


@pytest.mark.parametrize("all_words", [True, False])
def test_counts_match_a_recount(rows, all_words):
    texts = [row["text"] for row in rows]
    vectorizer = PhraseVectorizer(all_words=all_words)
    matrix = vectorizer.fit_transform(iter(texts)).toarray().tolist()
    names = list(vectorizer.get_feature_names_out())
    assert {"cure for cancer", "wine"} <= set(names) and ("the" in names) == all_words
    assert matrix == [
        [reference.grams(text, len(name.split())).count(name) for name in names] for text in texts
    ]
    assert vectorizer.transform([]).shape == (0, len(names))


def test_partial_fit_after_pickling_equals_fit(rows):
    texts = [row["text"] for row in rows]
    begun = pickle.loads(pickle.dumps(PhraseVectorizer().partial_fit(texts[:5])))
    early = begun.vocabulary_
    assert begun.partial_fit(texts[5:]).vocabulary_ == clone(begun).fit(texts).vocabulary_ != early
    assert begun.fit(texts[:5]).vocabulary_ == early


def test_a_pipeline_tells_word_order():
    texts, labels = ["the red wine", "the wine, the red"] * 5, [1, 0] * 5
    pipeline = clone(
        make_pipeline(PhraseVectorizer(threshold=0, all_words=False), LogisticRegression())
    )
    fitted = pickle.loads(pickle.dumps(pipeline.fit(texts, labels)))
    assert list(fitted.predict(["Red wine!", "red. wine"])) == [1, 0]


def test_a_negated_word_is_not_the_word():
    vectorizer = PhraseVectorizer().fit(
        ["It is not good.", "Not good<br>at all", "Not good!", "A good one."]
    )

    def features(text):
        return set(vectorizer.get_feature_names_out()[vectorizer.transform([text]).indices])

    assert features("not good") == {"not", "not good", "¬good"}
    assert features("It isn't very good") == {"it", "¬good"}
    assert features("not, good") == features("not x y z good") == {"not", "good"}
    assert "br" not in vectorizer.vocabulary_


def test_misuse():
    with pytest.raises(NotFittedError):
        PhraseVectorizer().transform(["a"])
    with pytest.raises(ValueError, match="strings"):
        PhraseVectorizer().fit("one string")
