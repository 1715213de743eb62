"""The phrases that the user has blocked or allowed."""

import os
from collections.abc import Iterable

import pyarrow as pa

from collodb.errors import UsageError
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.terms.lists import read_phrases
from collodb.text.encoding import phrase_keys

Phrases = str | os.PathLike[str] | Iterable[str]


def save(
    session: Session,
    block: Phrases | None,
    allow: Phrases | None,
    undo: Phrases | None,
    reset: bool,
) -> None:
    """A later decision on a phrase replaces an earlier one."""
    given = {None: _read(undo), False: _read(block), True: _read(allow)}
    with session.writing():
        spelt = {verdict: _spelt(session, phrases) for verdict, phrases in given.items()}
        if both := sorted(set(spelt[False]) & set(spelt[True])):
            raise UsageError(f"{both[0]!r} is both blocked and allowed. Keep it in one list.")
        rows = [{"phrase": p, "is_allowed": verdict} for verdict in spelt for p in spelt[verdict]]
        columns = pa.schema({"phrase": pa.string(), "is_allowed": pa.bool_()})
        session.run("terms/decide", decided_now=pa.Table.from_pylist(rows, columns), reset=reset)


def listing(session: Session) -> pa.Table:
    return session.execute(
        "select phrase, if(is_allowed, 'allowed', 'blocked') as decision "
        "from _collodb.decisions order by decision, phrase"
    )


def allowed(session: Session) -> list[str]:
    rows = session.execute("select phrase from _collodb.decisions where is_allowed order by all")
    return list(rows["phrase"].to_pylist())


def _read(phrases: Phrases | None) -> list[str]:
    return read_phrases(phrases) if isinstance(phrases, str | os.PathLike) else list(phrases or [])


def _spelt(session: Session, phrases: list[str]) -> list[str]:
    """As the views spell them: folded, and in an index of stems with each stem's label."""
    tokenizer = Settings.load(session).tokenizer()
    keys = [phrase_keys(phrase, tokenizer) for phrase in phrases]
    for phrase, own in zip(phrases, keys, strict=True):
        if not all(own):
            raise UsageError(
                f"{phrase!r} is no phrase: it must be words with no punctuation between."
            )
    wanted = pa.table({"word": pa.array({key for own in keys for key in own}, pa.string())})
    found = session.execute(
        "select word, label from _collodb.words semi join wanted using (word) "
        "where label is not null",
        wanted=wanted,
    )
    labels = dict(zip(*found.to_pydict().values(), strict=True))
    return [" ".join(labels.get(key, key) for key in own) for own in keys]
