"""What the user typed, as patterns for the matcher.

A simple pattern is only spelt here, as the corpus was. `_collodb.pattern` parses and resolves it,
for the commands and for the stored macros alike.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice, product
from typing import NamedTuple

import pyarrow as pa

from collodb.errors import UsageError, require_unicode
from collodb.query import cql
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.text import encoding
from collodb.text.spelling import fold
from collodb.text.tokenizer import Tokenizer

MAX_LENGTH = 2000
MAX_WORDS = 200
MAX_STARS = 3
MAX_READINGS = 32
PUNCTUATION = ","

_log = logging.getLogger(__name__)
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_CLITIC = re.compile(r"(?<=\w)(?=(?:n't|(?<!n)'t|'(?:s|d|m|ll|re|ve))(?: |$))")


class Pattern(NamedTuple):
    text: str
    """Spelt as the index spells."""
    readings: Sequence[str] = ()
    """The ways to cut a simple pattern into words, the likeliest first."""
    query: cql.Query | None = None
    elides: bool = True
    typed: str = ""


def read(session: Session, texts: Sequence[str], literal: bool = False) -> list[Pattern]:
    """If `literal`, each text is plain words, and none of its signs has a meaning."""
    settings = Settings.load(session)
    tokenizer = Tokenizer(settings.keep_case, None, settings.language)
    for text in texts:
        if len(text) > MAX_LENGTH and not literal:
            raise UsageError(f"A pattern has {MAX_LENGTH:,} characters at most, not {len(text):,}.")
        require_unicode(text)
    runs = {text: _runs(text, literal) for text in texts if literal or not cql.is_cql(text)}
    plain = list({run for own in runs.values() for run, has_signs in own if not has_signs})
    pieces = _known(session, (piece for run in plain for piece in _pieces(fold(run))))
    cuts = {
        run: _cuts(run, [keys[0] for keys in words], tokenizer, pieces)
        for run, words in zip(plain, encoding.readings(plain, tokenizer), strict=True)
    }
    patterns = []
    for text in texts:
        if text in runs:
            ways = [[_choices(run, tokenizer)] if signs else cuts[run] for run, signs in runs[text]]
            patterns.append(_simple(text, ways, literal))
        else:
            patterns.append(_query(text))
    return _reduced(session, patterns, settings.tokenizer()) if settings.normalize else patterns


def _query(text: str) -> Pattern:
    query = cql.parse(text)
    if query.is_cut:
        _log.warning(
            "An open repeat stops at %d tokens. For more, give a bound, as in {0,12}.",
            cql.OPEN_REPEAT,
        )
    return Pattern(text.strip(), query=query, typed=text)


def _runs(text: str, literal: bool) -> list[tuple[str, bool]]:
    """Each run of plain words and each word with `*` or `|`, and whether it is the second."""
    # A ready-made token may hold a no-break space.
    chunks = re.findall(r"[\S\xa0]+", text if literal else re.sub(r"\s*\|\s*", "|", text))
    runs: list[tuple[str, bool]] = []
    for has_signs, run in groupby(chunks, lambda c: not literal and ("*" in c or "|" in c)):
        own = list(run)
        runs += [(chunk, True) for chunk in own] if has_signs else [(" ".join(own), False)]
    return runs


def _simple(text: str, ways: list[list[str]], literal: bool) -> Pattern:
    readings = [trimmed(" ".join(way)) for way in islice(product(*ways), MAX_READINGS)]
    if not readings[0]:
        raise UsageError(f"{text!r} has no word in it.")
    if readings[0].count(" ") >= MAX_WORDS and not literal:
        raise UsageError(f"A pattern has {MAX_WORDS} words at most.")
    # Capitals ask for the acronym alone, if there is one.
    typed = re.split(r"[\s|]", text.replace("’", "'"))
    capitals = {c.lower(): c for c in typed if c.removesuffix("'s").isupper() and c.isascii()}
    kept = [
        re.sub(r"[^ |]+", lambda word: capitals.get(word[0], word[0]), reading)
        for reading in readings
        if reading.count(" ") < MAX_WORDS
    ]
    return Pattern(readings[0], list(dict.fromkeys(filter(None, kept))), typed=text)


def trimmed(reading: str) -> str:
    """Without punctuation at its ends."""
    words = reading.split(" ")
    kept = [nth for nth, word in enumerate(words) if word not in ("", PUNCTUATION)]
    return " ".join(words[kept[0] : kept[-1] + 1]) if kept else ""


def _choices(chunk: str, tokenizer: Tokenizer) -> str:
    choices = re.sub(r"\*+", "*", chunk).split("|")
    for choice in choices:
        if not choice:
            raise UsageError(f"In {chunk!r}, | needs a word on each side, as in take|make.")
        if choice.count("(") != choice.count(")"):
            raise UsageError(f"In {chunk!r}, leave out the brackets, as in take|make.")
        if choice.count("*") > MAX_STARS or re.search(r"[?\[\]\\]|\.\*", choice):
            raise UsageError(
                f"In {chunk!r}, a word takes only *, for any letters, up to {MAX_STARS} times. "
                'For a regular expression, write CQL, as in [word="colou?r.*"].'
            )
    return "|".join("*".join(_folded(s, tokenizer) for s in c.split("*")) for c in choices)


def _folded(word: str, tokenizer: Tokenizer) -> str:
    return fold(word, tokenizer.keep_case, "tr" in (tokenizer.language or "").split(","))


def _cuts(run: str, keys: list[str], tokenizer: Tokenizer, pieces: set[str]) -> list[str]:
    """Plain words as the tokeniser cuts them, and as a treebank or another context may have."""
    cut = " ".join(key or PUNCTUATION for key in keys)
    if not any(keys) or "*" in run or "|" in run:
        return [cut]
    spaced = [_segmentations(_folded(chunk, tokenizer), pieces) for chunk in run.split(" ")]
    others = map(" ".join, islice(product(*spaced), MAX_READINGS))
    return list(dict.fromkeys([cut, _CLITIC.sub(" ", cut), *others]))


def _pieces(text: str) -> Iterable[str]:
    """What may be words of a script that has no spaces."""
    for chunk in filter(_UNSPACED.search, text[:MAX_LENGTH].split()):
        yield from (chunk[i : i + size] for i in range(len(chunk)) for size in range(1, 20))


def _segmentations(chunk: str, pieces: set[str]) -> list[str]:
    """The ways to cut it into words that the index has, with the fewest words first."""
    if not _UNSPACED.search(chunk):
        return [chunk]
    ways: list[list[tuple[str, ...]]] = [[()]]
    for end in range(1, len(chunk) + 1):
        starts = [i for i in range(max(end - 19, 0), end) if chunk[i:end].lower() in pieces]
        longer = [(*way, chunk[i:end]) for i in starts for way in ways[i]]
        ways.append(sorted(longer, key=len)[:MAX_READINGS])
    return [" ".join(way) for way in ways[-1]] or [chunk]


def _known(session: Session, words: Iterable[str]) -> set[str]:
    if not (wanted := list(set(words))):
        return set()
    found = session.execute(
        "select word from _collodb.words semi join wanted using (word)",
        wanted=pa.table({"word": wanted}),
    )
    return set(found["word"].to_pylist())


def _reduced(session: Session, patterns: list[Pattern], tokenizer: Tokenizer) -> list[Pattern]:
    """Give each spelling that the corpus lacks the choice of its stem or lemma."""
    word = re.compile(r"[^ |]+")
    typed = {w for p in patterns for reading in p.readings for w in word.findall(reading)}
    plain = pa.array([w for w in typed if "*" not in w and w != PUNCTUATION], pa.string())
    unseen = session.table("query/unseen_forms", typed=pa.table({"word": plain}))["word"]
    if not len(unseen):
        return patterns
    keys = [tokenizer.key(form) for form in unseen.to_pylist()]
    found = session.execute(
        "select form, coalesce(label, word) as shown from _collodb.words join keys using (word)",
        keys=pa.table({"form": unseen, "word": keys}),
    )
    choices = {row["form"]: f"{row['form']}|{row['shown']}" for row in found.to_pylist()}
    return [
        p._replace(readings=[word.sub(lambda w: choices.get(w[0], w[0]), r) for r in p.readings])
        for p in patterns
    ]
