"""`--where` and `--by`: the user's SQL over documents, with their metadata as typed columns."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from collodb.errors import LimitError, QueryError, UsageError, require_unicode
from collodb.query.fields import SQL_TYPES, Field, load
from collodb.storage.session import Session
from collodb.storage.statements import identifier

log = logging.getLogger("collodb")

BUILT_IN = ("doc_id", "source", "tokens", "language", "commit", "metadata")
_IN_FORCE = (
    "(select used.language from _collodb.languages as used "
    "where used.detected is not distinct from stored.language)"
)

_told: WeakKeyDictionary[Session, set[str]] = WeakKeyDictionary()


def choose(session: Session, where: str, table: str) -> None:
    """Fill a temporary table with the `doc` and `tokens` of the documents that meet a condition."""
    with _query(session, None, where) as query:
        session.execute(f"create or replace temp table {table} as {query}")


def docs(session: Session, where: str) -> NDArray[np.int64]:
    """The `doc`s that meet a condition, in order."""
    with _query(session, None, where) as query:
        return np.sort(session.execute(f"select doc from ({query})").column(0).to_numpy())


def values(session: Session, expression: str, table: str, where: str | None = None) -> None:
    """Fill a temporary table with `doc`, `tokens`, and the `value` of a field or an expression."""
    if expression.lower() in load(session):
        expression = identifier(expression)
    with _query(session, expression, where) as query:
        session.execute(f"create or replace temp table {table} as {query}")


def fields(session: Session) -> list[str]:
    """The names of the metadata fields."""
    return sorted(name for field in load(session).values() for name in field.spellings)


def field_type(session: Session, name: str) -> str:
    """The SQL type of a field's column."""
    kind = load(session)[name.lower()].type
    return SQL_TYPES.get(kind, kind)


@contextmanager
def _query(session: Session, expression: str | None, where: str | None) -> Iterator[str]:
    """A statement that is safe to run. An error in the block is blamed on the user's SQL."""
    if where is not None and not where.strip():
        raise UsageError('--where is empty. Give a condition, such as "year >= 2000".')
    known = load(session)
    paths: set[tuple[str, ...]] = set()
    for part in (expression, where):
        if part is not None:
            require_unicode(part)
            with _blaming(session, part):
                paths |= session.require_select(f"select 1 where ({part}\n)", parameters=False)
    named = {name for path in paths for name in path}
    plain = {name for path in paths if "built_in" not in path[:-1] for name in path}
    used = {key: field for key, field in known.items() if key in plain}
    query = "select _doc as doc, _tokens as tokens"
    query += "" if expression is None else f", ({expression}\n) as value"
    query += f" from ({_documents(session, named, used)}) as documents"
    query += "" if where is None else f" where ({where}\n)"
    with _blaming(session, " or ".join(part for part in (expression, where) if part)):
        yield query


@contextmanager
def _blaming(session: Session, expression: str) -> Iterator[None]:
    try:
        yield
    except LimitError:
        raise
    except QueryError as error:
        cause = re.split(r"\n\s*(?:Candidate bindings|LINE \d)", str(error))[0].strip()
        typed = [f"{field.name} ({field.type})" for field in load(session).values()]
        listed = ", ".join([*BUILT_IN, *typed[:100]])
        if re.search("Could not convert|Cannot compare|Cannot mix", cause):
            cause += "\nA field may have another type than you expect. `collodb fields` shows its "
            cause += "values, and --field-type NAME=TYPE pins a type."
        raise QueryError(f"Cannot use {expression!r}: {cause}\nThe fields are: {listed}") from error


def _documents(session: Session, named: set[str], used: dict[str, Field]) -> str:
    """A relation with just the columns that are named, since reading a field takes time."""
    built_in = {name: name for name in BUILT_IN if name in named}
    meanings = {"source": "sources[1]", "language": _IN_FORCE}
    inner = ["doc as _doc", "tokens as _tokens"]
    inner += [f"{meanings.get(name, name)} as _built_in_{name}" for name in built_in]
    columns = {name: f"_built_in_{name}" for name in built_in}
    if built_in:
        columns["built_in"] = f"struct_pack({', '.join(f'{n} := _built_in_{n}' for n in built_in)})"
    for number, (key, field) in enumerate(used.items()):
        inner.append(f"{field.raw} as _field_{number}")
        columns[key] = field.typed(session, f"_field_{number}")
        _explain(session, field)
        if key in built_in:  # the field wins, being what the user's file shows
            stand_in = f"try_cast(_built_in_{key} as {SQL_TYPES.get(field.type, field.type)})"
            columns[key] = f"if(coalesce(_field_{number}, '') = '', {stand_in}, {columns[key]})"
    outer = "".join(f", {column} as {identifier(name)}" for name, column in columns.items())
    raw = f"select {', '.join(inner)} from _collodb.documents as stored"
    return f"select _doc, _tokens{outer} from ({raw})"


def _explain(session: Session, field: Field) -> None:
    """Say whatever could make a field's column mean something else than the user thinks."""
    name = field.name
    pin = f"collodb fields INDEX --field-type {name}"
    if field.is_ambiguous:
        raise QueryError(
            f"The dates in {name} do not show whether the day or the month comes first. "
            f"Say which: {pin}=date-dmy (25/11/2022), or {name}=date-mdy (11/25/2022)."
        )
    notices = []
    if field.may_have_misfits:
        count, example = session.remembered(("misfits", name), lambda: _misfits(session, field))
        if count:
            notices.append(
                f"{name} has the type {field.type}. In {count:,} of {field.documents:,} documents "
                f"its value does not fit, such as {example[:40]!r}, and reads as NULL."
            )
    if field.has_stray_dates:
        notices.append(f"{name} is compared as text, as too few values are dates. Try: {pin}=date")
    if field.has_open_commas:
        notices.append(
            f"In {name}, a comma is read as in 1,000 (a thousand). If not: {pin}=decimal-comma"
        )
    if name.lower() in BUILT_IN:
        total = session.execute("select count(*) from _collodb.documents")[0][0].as_py()
        if total > field.documents:
            notices.append(
                f"The field {name} hides a built-in column, which stands in for it in the "
                f"{total - field.documents:,} of {total:,} documents that lack it. "
                f"Write built_in.{name.lower()} for that column alone."
            )
    told = _told.setdefault(session, set())
    for notice in notices:
        if notice not in told:
            told.add(notice)
            log.warning("%s", notice)


def _misfits(session: Session, field: Field) -> tuple[int, str]:
    found = f"select {field.raw} as raw, count(*) as documents from _collodb.documents group by 1"
    (row,) = session.execute(
        "select coalesce(sum(documents), 0)::bigint as count, min(raw) as example "
        f"from ({found}) where trim(raw) != '' and ({field.typed(session, 'raw')}) is null"
    ).to_pylist()
    return row["count"], row["example"]
