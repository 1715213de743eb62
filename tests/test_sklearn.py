import pickle

import pytest
import reference
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from collodb.sklearn import PhraseVectorizer


def test_counts_match_a_recount(rows):
    texts = [row["text"] for row in rows]
    vectorizer = PhraseVectorizer()
    matrix = vectorizer.fit_transform(iter(texts)).toarray().tolist()
    names = list(vectorizer.get_feature_names_out())
    assert {"cure for cancer", "wine"} <= set(names) and "the" not in names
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
    pipeline = clone(make_pipeline(PhraseVectorizer(threshold=0), LogisticRegression()))
    fitted = pickle.loads(pickle.dumps(pipeline.fit(texts, labels)))
    assert list(fitted.predict(["Red wine!", "red. wine"])) == [1, 0]


def test_misuse():
    with pytest.raises(NotFittedError):
        PhraseVectorizer().transform(["a"])
    with pytest.raises(ValueError, match="strings"):
        PhraseVectorizer().fit("one string")
