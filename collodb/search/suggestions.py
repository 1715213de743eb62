"""`suggest`: the commonest words and phrases that begin with what has been typed."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived import initials
from collodb.search.corpus import Corpus, listed
from collodb.search.vocabulary import AFTER_ELISION, Sieve, either
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text.encoding import phrase_keys
from collodb.text.spelling import fold, unaccented
from collodb.text.tokenizer import Tokenizer

MAX_LENGTH = 200
COMMON = 10_000
SCHEMA = pa.schema({"phrase": pa.string(), "n": pa.int64(), "freq": pa.int64()})

Word = dict[str, Any]


def suggest(session: Session, prefix: str, min_freq: int, limit: int | None) -> pa.Table:
    settings = Settings.load(session)
    typed = prefix.encode(errors="replace").decode()[:MAX_LENGTH]
    keys = phrase_keys(typed, Tokenizer(False, None, settings.language))
    # Half a word may be cut as the whole is not: "covid-", or the start of a Chinese word.
    readings = {tuple(filter(None, words)) for words in (keys, map(fold, typed.split()))}
    completer = _Completer(Corpus(session, settings), min_freq, limit)
    found: Counter[str] = Counter()
    for words in filter(None, readings):
        asked = [*words, ""] if typed[-1].isspace() else words
        if len(asked) <= settings.max_n:
            found |= completer.completions([unaccented(word.lower()) for word in asked])
    best = sorted(found, key=lambda phrase: (-found[phrase], phrase))[:limit]
    rows = [{"phrase": p, "n": p.count(" ") + 1, "freq": found[p]} for p in best]
    return pa.Table.from_pylist(rows, SCHEMA)


class _Completer:
    def __init__(self, corpus: Corpus, min_freq: int, limit: int | None) -> None:
        self.session, self.min_freq, self.limit = corpus.session, min_freq, limit
        self.is_normalized = corpus.settings.normalize is not None
        lists = [stems.stopwords for stems in corpus.stems.values()]
        self.stop_in_any, self.stop_in_all = frozenset.union(*lists), frozenset.intersection(*lists)
        self.stops = self.session.table("search/stop_ids", languages=corpus.languages)
        blocked = self.session.execute("select phrase from _collodb.decided where not is_allowed")
        self.blocked = set(blocked["phrase"].to_pylist())

    def completions(self, typed: Sequence[str]) -> Counter[str]:
        """The last of the typed words is unfinished, and may be empty."""
        sieves = [Sieve.of(word, AFTER_ELISION, "$") for word in typed[:-1]]
        sieves += [Sieve.of(word, AFTER_ELISION) for word in typed[-1:] if word]
        words = self.session.table(
            "search/beginnings",
            # A stem or lemma may begin otherwise than the form that is shown.
            **either(sieves) | ({"bits": initials.ANY} if self.is_normalized else {}),
            most=None if len(typed) > 1 or not self.limit else 20 * (self.limit + 10),
        )
        rows = _found(words, sieves[0].pattern).to_pylist()
        heads = self._heads(rows, typed)
        found: Counter[str] = Counter()
        if len(typed) == 1:
            for row in rows:
                head = heads.get(row["id"])
                if head and not _is_among(head, self.stop_in_any) and head not in self.blocked:
                    found[head] += row["freq"]
        floor = self.min_freq
        if self.limit and len(found) > self.limit:
            # No phrase is commoner than its first word.
            least = found.most_common(self.limit)[-1][1]
            floor = max(floor, least)
            heads = {i: head for i, head in heads.items() if found.get(head, least) >= least}
        patterns = (sieve.pattern.replace(AFTER_ELISION, "^") for sieve in sieves[1:])
        later = {f"ids{n}": _found(words, p).select(["id"]) for n, p in enumerate(patterns, 2)}
        # A common word has so many phrases that the frequent ones, which are quick to read, may do.
        high = max((row["freq"] for row in rows if row["id"] in heads), default=0) // COMMON
        if self.limit and high > floor:
            phrases = self._phrases(heads, typed, later, high)
            if len(phrases) >= self.limit:
                return found | phrases
        return found | self._phrases(heads, typed, later, floor)

    def _heads(self, rows: list[Word], typed: Sequence[str]) -> dict[int, str]:
        """The first words by id, each as it is shown: without an elision, unless one was typed."""
        heads = {}
        for row in rows:
            word = row["word"]
            shown = word.partition("'")[2] if row["is_elided"] and "'" not in typed[0] else word
            # "car" may be a stop word in French alone, and "the" is wanted once a word follows.
            is_wanted = len(typed) > 1 or (shown == typed[0] and shown not in self.stop_in_all)
            is_wanted = is_wanted or not _is_among(shown, self.stop_in_any)
            if is_wanted and _fits(shown, typed[0], len(typed) == 1):
                heads[row["id"]] = shown
        return heads

    def _phrases(
        self, heads: dict[int, str], typed: Sequence[str], later: dict[str, pa.Table], floor: int
    ) -> Counter[str]:
        if not heads:
            return Counter()
        tests = [f"w1 in ({listed(heads)})", f"n >= {len(typed)}"]
        tests += [f"w{place} in (from {name})" for place, name in enumerate(later, 2)]
        is_pooled = len(set(heads.values())) < len(heads)
        counted = self.session.execute(
            "select head, w2, w3, w4, w5, sum(freq)::bigint as freq "
            f"from _collodb.counts({1 if is_pooled else floor}) join heads on id = w1 "
            f"where {' and '.join(tests)} and [w1, w2, w3, w4, w5][n] not in (from stops) "
            "group by head, w2, w3, w4, w5 having sum(freq) >= $floor "
            "qualify rank() over (order by sum(freq) desc) <= coalesce($most, 1e18)",
            heads=pa.table({"id": list(heads), "head": list(heads.values())}),
            **later,
            stops=self.stops,
            floor=floor,
            most=self.limit and self.limit + len(self.blocked),
        ).to_pylist()
        rests = [[row[f"w{place}"] for place in range(2, 6) if row[f"w{place}"]] for row in counted]
        spelt = self.session.execute(
            "select id, coalesce(label, word) as word from _collodb.words "
            f"where id in ({listed(number for ids in rests for number in ids)})"
        )
        words = {row["id"]: row for row in spelt.to_pylist()}
        found: Counter[str] = Counter()
        for row, ids in zip(counted, rests, strict=True):
            phrase = " ".join([row["head"], *(words[number]["word"] for number in ids)])
            if phrase not in self.blocked:
                found[phrase] = row["freq"]
        return found


def _is_among(word: str, stopwords: frozenset[str]) -> bool:
    """An acronym is no stop word."""
    return word.lower() in stopwords and not (len(word) > 1 and word.isupper())


def _found(words: pa.Table, pattern: str) -> pa.Table:
    return words.filter(pc.match_substring_regex(words["word"], pattern, ignore_case=True))


def _fits(word: str, typed: str, is_unfinished: bool) -> bool:
    plain = unaccented(word.lower())
    return plain.startswith(typed) if is_unfinished else plain == typed
