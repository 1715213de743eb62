"""The user's words and phrases as the index's word ids, and ids as readable phrases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import pyarrow as pa

from collodb.errors import UsageError
from collodb.query import matcher, patterns
from collodb.storage.session import Session
from collodb.storage.settings import MAX_N, Settings
from collodb.text.encoding import phrase_keys

UNKNOWN = -1
"""The id of a word that the corpus lacks, and of punctuation inside a phrase."""

MAX_FORMS = 200


class Phrase(NamedTuple):
    text: str
    """As the views spell it."""
    ids: list[int]


def forms(session: Session, texts: Sequence[str]) -> list[list[Phrase]]:
    """For each text, the runs of counted words that the matcher takes it for, the likeliest first.

    Each has one at least. A word that the corpus lacks is UNKNOWN. A run may never occur.
    """
    sought = patterns.read(session, texts, literal=True)
    matcher.load(session, sought)
    branches: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for slot in session.rows("query/accepted"):
        branches[slot["pattern"]].append(slot)
    found: list[list[Phrase]] = [[] for _ in sought]
    for number, slots in branches.items():
        choices = (zip(slot["shown"] or [], slot["ids"], strict=True) for slot in slots)
        found[number % len(sought)] += (
            Phrase(" ".join(word for word, _ in run), [i for _, i in run])
            for run in islice(product(*choices), MAX_FORMS)
        )
    return [
        sorted(own, key=lambda form: form.text != pattern.text) or [_unseen(pattern, branches[nth])]
        for nth, (pattern, own) in enumerate(zip(sought, found, strict=True))
    ]


def _unseen(pattern: patterns.Pattern, slots: list[dict[str, Any]]) -> Phrase:
    words = ["|" if word == patterns.PUNCTUATION else word for word in pattern.text.split(" ")]
    ids = [slot["ids"][0] if slot["ids"] else UNKNOWN for slot in slots]
    return Phrase(" ".join(words), ids or [UNKNOWN] * len(words))


def word_ids(session: Session, word: str, option: str = "--word") -> list[int]:
    """The ids that one word stands for, with its elided forms. It may have `*` and `|`."""
    (pattern,) = patterns.read(session, [word])
    single = [reading for reading in pattern.readings if " " not in reading]
    if not single:
        raise UsageError(f"{option} takes one word, not {word!r}.")
    matcher.load(session, [pattern._replace(readings=single)])
    return [i for slot in session.rows("query/accepted") for i in slot["ids"]]


def reworded(
    session: Session, rows: pa.Table, column: str, phrases: Sequence[Sequence[int]]
) -> pa.Table:
    """Show phrases of stems or lemmas as they were most often written."""
    found = zip(matcher.wordings(session, phrases), rows[column].to_pylist(), strict=True)
    texts = pa.array([wording or text for wording, text in found], pa.string())
    return rows.set_column(rows.column_names.index(column), column, texts)


class Read(NamedTuple):
    text: str
    """As the views spell it."""
    keys: list[str]
    ids: list[int]


def look_up(session: Session, texts: Sequence[str]) -> list[Read]:
    """Tokenise as the corpus was. Words that the corpus has just as they are spaced stay whole."""
    tokenizer = Settings.load(session).tokenizer()
    readings = [
        ([tokenizer.key(part) for part in text.split(" ") if part], phrase_keys(text, tokenizer))
        for text in texts
    ]
    keys = pa.array({key for pair in readings for keys in pair for key in keys}, pa.string())
    known = {
        row["key"]: row for row in session.rows("query/word_ids", keys=pa.table({"key": keys}))
    }
    phrases = []
    for text, (spaced, tokenised) in zip(texts, readings, strict=True):
        if not any(tokenised):
            raise UsageError(f"{text!r} has no word in it.")
        chosen = spaced if all(key in known for key in spaced) else tokenised
        rows = [known.get(key, {"id": UNKNOWN, "word": key or "|"}) for key in chosen]
        shown = " ".join(row["word"] for row in rows)
        phrases.append(Read(shown, chosen, [row["id"] for row in rows]))
    return phrases


def with_elisions(session: Session, key: str) -> list[int]:
    """The ids of a word, also where it follows an elided function word."""
    return session.table("query/elided_ids", key=key)["id"].to_pylist()


def id_list(ids: Iterable[int]) -> str:
    """Ids for `in (...)`. Only constants there let a scan skip row groups."""
    return ", ".join(str(int(number)) for number in sorted({UNKNOWN, *ids}))


def scan(session: Session, name: str, phrases: Sequence[Sequence[int]]) -> dict[int, object]:
    """Run a query over the sentences for phrases given as ids; give its value for each place."""
    found: dict[int, object] = {}
    for n in {len(ids) for ids in phrases}:
        places = [i for i, ids in enumerate(phrases) if len(ids) == n and UNKNOWN not in ids]
        if places:
            padded = [[*phrases[place], *[0] * (MAX_N - n)] for place in places]
            columns = [pa.array(column, pa.int32()) for column in zip(*padded, strict=True)]
            wanted = pa.table([places, *columns], ["place", "w1", "w2", "w3", "w4", "w5"])
            holds = _holds([phrases[place] for place in places])
            rows = session.table(name, {"holds": holds}, wanted=wanted, n=n)
            found.update(zip(*rows.to_pydict().values(), strict=True))
    return found


def _holds(phrases: list[Sequence[int]]) -> str:
    """A quick test that passes over most sentences, if there are few enough phrases to pay."""
    if len(phrases) > 20:
        return "true"
    # Ids are given out in order of first sight, so a later one is likely the rarer.
    tests = ([f"list_contains(words, {int(i)})" for i in sorted(ids)[::-1]] for ids in phrases)
    return " or ".join(" and ".join(test) for test in tests)
