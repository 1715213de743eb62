"""`suggest`: the commonest words and phrases that begin with what has been typed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import initials
from collodb.search.corpus import Corpus
from collodb.search.vocabulary import AFTER_ELISION, Sieve, either
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.encoding import phrase_keys
from collodb.text.spelling import fold, readable, unaccented
from collodb.text.tokenizer import Tokenizer

MAX_LENGTH = 200
COMMON = 10_000
"""Phrases are first sought among those that have one in so many of their first word's uses."""
SCHEMA = pa.schema({"phrase": pa.string(), "n": pa.int64(), "freq": pa.int64()})

Heads = dict[str, dict[int, int]]
"""First words as they are shown, each with the ids of its forms and how often those occur."""


def suggest(session: Session, prefix: str, min_freq: int, limit: int | None) -> pa.Table:
    settings = Settings.load(session)
    typed = prefix.encode(errors="replace").decode()[:MAX_LENGTH]
    keys = phrase_keys(typed, Tokenizer(False, None, settings.language))
    # Half a word may be cut as the whole is not: "covid-", or the start of a Chinese word.
    readings = {tuple(filter(None, words)) for words in (keys, map(fold, typed.split()))}
    completer = _Completer(Corpus(session, settings), min_freq, limit)
    found: Counter[str] = Counter()
    for words in filter(None, readings):
        is_unfinished = fold(typed).endswith(fold(words[-1]))
        asked = words if is_unfinished else [*words, ""]
        if len(asked) <= settings.max_n:
            found |= completer.completions([unaccented(word.lower()) for word in asked])
    best = sorted(found, key=lambda phrase: (-found[phrase], phrase))[:limit]
    rows = [{"phrase": readable(p), "n": p.count(" ") + 1, "freq": found[p]} for p in best]
    return pa.Table.from_pylist(rows, SCHEMA)


class _Completer:
    def __init__(self, corpus: Corpus, min_freq: int, limit: int | None) -> None:
        self.session, self.min_freq, self.limit = corpus.session, min_freq, limit
        self.is_normalized = corpus.settings.normalize is not None
        lists = [stems.stopwords for stems in corpus.stems.values()]
        self.stop_in_any, self.stop_in_all = frozenset.union(*lists), frozenset.intersection(*lists)
        self.languages = corpus.languages
        blocked = self.session.execute("select phrase from _collodb.decided where not is_allowed")
        self.blocked = set(blocked["phrase"].to_pylist())

    def completions(self, typed: Sequence[str]) -> Counter[str]:
        """The last of the typed words is unfinished, and may be empty."""
        sieves = [Sieve.of(word, AFTER_ELISION, "$") for word in typed[:-1]]
        sieves += [Sieve.of(word, AFTER_ELISION) for word in typed[-1:] if word]
        # A stem or lemma may begin otherwise than the form that is shown.
        values = either(sieves) | ({"bits": initials.ANY} if self.is_normalized else {})
        # The commonest words will do, unless too many of them turn out to be unwanted.
        for most in (10 * (self.limit + 10) if self.limit and len(typed) == 1 else None, None):
            words = self.session.table("search/beginnings", **values, most=most)
            heads = self._heads(_found(words, sieves[0].pattern).to_pylist(), typed)
            found = self._words(heads) if len(typed) == 1 else Counter()
            if most is None or len(words) < most or len(found) > (self.limit or 0):
                break
        floor = self.min_freq
        if self.limit and len(found) > self.limit:
            floor = max(floor, found.most_common(self.limit)[-1][1])
        # No phrase is commoner than its first word.
        heads = {head: forms for head, forms in heads.items() if sum(forms.values()) >= floor}
        if not heads:
            return found
        patterns = (sieve.pattern.replace(AFTER_ELISION, "^") for sieve in sieves[1:])
        ids = [_found(words, pattern)["id"].to_numpy() for pattern in patterns]
        keys = [place << 32 | own.astype(np.int64) for place, own in enumerate(ids, 2)]
        later = pa.table({"key": np.concatenate([np.arange(0), *keys])})
        high = max(sum(forms.values()) for forms in heads.values()) // COMMON
        if self.limit and high > floor:
            phrases = self._phrases(heads, typed, later, high)
            if len(phrases) >= self.limit:
                return found | phrases
        return found | self._phrases(heads, typed, later, floor)

    def _heads(self, rows: list[dict[str, Any]], typed: Sequence[str]) -> Heads:
        """A first word is shown without an elision, unless one was typed."""
        heads: Heads = defaultdict(dict)
        for row in rows:
            word = row["word"]
            shown = word.partition("'")[2] if row["is_elided"] and "'" not in typed[0] else word
            # "car" may be a stop word in French alone, and "the" is wanted once a word follows.
            is_wanted = len(typed) > 1 or (shown == typed[0] and shown not in self.stop_in_all)
            is_wanted = is_wanted or not _is_among(shown, self.stop_in_any)
            if is_wanted and _fits(shown, typed[0], len(typed) == 1):
                heads[shown][row["id"]] = row["freq"]
        return heads

    def _words(self, heads: Heads) -> Counter[str]:
        wanted = (h for h in heads if h not in self.blocked and not _is_among(h, self.stop_in_any))
        return Counter({head: sum(heads[head].values()) for head in wanted})

    def _phrases(
        self, heads: Heads, typed: Sequence[str], later: pa.Table, floor: int
    ) -> Counter[str]:
        main = {max(own, key=own.__getitem__) for own in heads.values()}
        forms = [{"head": h, "id": i, "is_main": i in main} for h in heads for i in heads[h]]
        counted = self.session.table(
            "search/completions",
            heads=pa.Table.from_pylist(forms),
            others=max(sum(own.values()) - max(own.values()) for own in heads.values()),
            later=later,
            size=len(typed),
            spelt=len(typed) - (not typed[-1]),
            languages=self.languages,
            floor=floor,
            most=self.limit and self.limit + len(self.blocked),
        ).to_pylist()
        wanted = pa.array([number for row in counted for number in row["rest"]], pa.int32())
        spelt = self.session.table("search/spellings", wanted=pa.table({"id": wanted}))
        words = dict(zip(*spelt.to_pydict().values(), strict=True))
        found = {" ".join([r["head"], *(words[i] for i in r["rest"])]): r["freq"] for r in counted}
        return Counter({phrase: found[phrase] for phrase in found.keys() - self.blocked})


def _is_among(word: str, stopwords: frozenset[str]) -> bool:
    """An acronym is no stop word."""
    return word.lower() in stopwords and not (len(word) > 1 and word.removesuffix("'s").isupper())


def _found(words: pa.Table, pattern: str) -> pa.Table:
    return words.filter(pc.match_substring_regex(words["word"], pattern, ignore_case=True))


def _fits(word: str, typed: str, is_unfinished: bool) -> bool:
    plain = unaccented(word.lower())
    return plain.startswith(typed) if is_unfinished else plain == typed
