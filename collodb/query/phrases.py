"""The user's words and phrases as the index's word ids, and ids as readable phrases."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import pyarrow as pa

from collodb.errors import UsageError
from collodb.query import matcher, patterns
from collodb.storage.session import Session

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
