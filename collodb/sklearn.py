"""A scikit-learn transformer from texts to counts of their words and phrases."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from collodb.errors import UsageError, require
from collodb.index import Index
from collodb.sources.markup import plain_field
from collodb.storage import statements
from collodb.tagging import features
from collodb.text import languages

require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

if TYPE_CHECKING:
    from sklearn.utils import Tags


class PhraseVectorizer(TransformerMixin, BaseEstimator):
    """Like `CountVectorizer`, but its n-grams are those that hold together, and it knows "not".

    `max_n`, `keep_case`, `normalize` and `language` are those of `Index.add`. A phrase needs
    `min_freq` occurrences and a normalised PMI of `threshold`. `words` adds the single words.
    With `negation`, a word soon after "not" or the like counts in a column of its own: "¬good".
    Without `all_words`, the columns are the content words and the terms that `tag` would join.

    A fitted vectorizer carries its index, the training texts included, as the bytes `index_`.
    So it leaves no file behind, and can go on with `partial_fit` after being pickled.
    """

    def __init__(
        self,
        *,
        max_n: int = 3,
        min_freq: int = 3,
        threshold: float = 0.2,
        words: bool = True,
        all_words: bool = True,
        negation: bool = True,
        keep_case: bool = False,
        normalize: Literal["stem", "lemma"] | None = None,
        language: str | None = None,
        stopwords: Iterable[str] | None = None,
        extra_stopwords: Iterable[str] | None = None,
    ) -> None:
        self.max_n = max_n
        self.min_freq = min_freq
        self.threshold = threshold
        self.words = words
        self.all_words = all_words
        self.negation = negation
        self.keep_case = keep_case
        self.normalize = normalize
        self.language = language
        self.stopwords = stopwords
        self.extra_stopwords = extra_stopwords

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the columns from these texts alone."""
        return self._learn(X, None)

    def partial_fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn what `fit` would from all the texts so far. The columns may move."""
        return self._learn(X, getattr(self, "index_", None))

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        texts = _strings(X)
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        check_is_fitted(self)
        return features.counts(_texts(X), list(self.vocabulary_), self.tokenizer_, self.negations_)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def _learn(self, documents: Iterable[str], before: bytes | None) -> Self:
        texts = _texts(documents)
        with tempfile.TemporaryDirectory() as folder:
            index = Index(Path(folder, "index.duckdb"))
            if before:
                index.path.write_bytes(before)
            index.add(
                texts or [""],
                max_n=self.max_n,
                keep_case=self.keep_case,
                normalize=self.normalize,
                language=self.language,
            )
            with index:
                names = self._columns(index)
            self.index_ = index.path.read_bytes()
        self.vocabulary_ = {name: column for column, name in enumerate(sorted(names))}
        return self

    def _columns(self, index: Index) -> set[str]:
        floors: dict[str, Any] = {
            "min_freq": int(self.min_freq),
            "threshold": float(self.threshold),
        }
        # With `all_words`, only the stop words that the user names are left out.
        own = [] if self.stopwords is None and self.all_words else self.stopwords
        chosen: dict[str, Any] = {"stopwords": own, "extra_stopwords": self.extra_stopwords}
        tagger = index.tagger(phrases=[] if self.all_words else None, **floors, **chosen)
        codes = index.query("select language from _collodb.languages")["language"].to_pylist()
        negations = {word for code in codes for word in languages.language(code).negations}
        self.tokenizer_, self.negations_ = tagger.tokenizer, sorted(negations) * bool(self.negation)
        values = floors | {"all_words": bool(self.all_words), "negations": [*self.negations_, ""]}
        rows = index.query(statements.text("tagging/columns"), values, **chosen).to_pylist()
        names = {*tagger.phrases, *(row["name"] for row in rows if row["n"] > 1)}
        if self.words:
            least = 1 if self.all_words else self.min_freq
            words = [row["name"] for row in rows if row["n"] == 1 and row["freq"] >= least]
            seen = index.query("select text from _collodb.sentences")["text"].to_pylist()
            names |= features.negated_columns(seen, words, self.tokenizer_, self.negations_)
            names.update(words)
        return names

    def __sklearn_tags__(self) -> "Tags":
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(documents: Iterable[str]) -> list[str]:
    return list(map(plain_field, _strings(documents)))


def _strings(documents: Iterable[str]) -> list[str]:
    texts = list(documents)
    is_table = getattr(documents, "ndim", 1) != 1
    if isinstance(documents, str) or is_table or not all(isinstance(t, str) for t in texts):
        raise UsageError("X must be a list or one column of strings, one for each document.")
    return list(map(str, texts))
