"""`--where`: a SQL condition on documents, with their metadata as typed columns."""

import re
from collections.abc import Iterable

from collodb.errors import QueryError, UsageError
from collodb.storage import statements
from collodb.storage.session import Session

BUILT_IN = ("doc_id", "source", "tokens", "commit", "metadata")


def choose(session: Session, where: str, table: str) -> None:
    """Fill a temporary table with the `doc` and `tokens` of the documents that meet a condition."""
    if not where.strip():
        raise UsageError('--where is empty. Give a condition, such as "year >= 2000".')
    select(session, "query/choose", where, {"table": table})


def select(session: Session, name: str, expression: str, parts: dict[str, str]) -> None:
    """Run a statement in which `{expression}` is the user's, over the relation `{fielded}`."""
    known = fields(session)
    # SQL names ignore case, so one source's "Year" and another's "year" are one column.
    named: dict[str, list[str]] = {}
    for field in known:
        if _mentions(expression, field):
            named.setdefault(field.lower(), []).append(field)
    columns = "".join(f", {_column(session, spellings)}" for spellings in named.values())
    # Metadata wins over a built-in column of the same name: it is what the user's file shows.
    built_in = ", ".join(column for column in BUILT_IN if column not in named)
    fielded = statements.text("query/fielded", columns=built_in + columns)
    try:
        session.require_select(f"select 1 where ({expression}\n)")
        session.run(name, parts | {"fielded": fielded, "expression": expression})
    except QueryError as error:
        cause = re.split(r"\n\s*(?:Candidate bindings|LINE \d)", str(error))[0].strip()
        listed = ", ".join(dict.fromkeys([*BUILT_IN, *known]))
        raise QueryError(f"Cannot use {expression!r}: {cause}\nThe fields are: {listed}") from error


def fields(session: Session) -> list[str]:
    """The names of the metadata fields."""
    return session.table("query/fields")["field"].to_pylist()


def _mentions(expression: str, field: str) -> bool:
    spelt = re.escape(field.replace('"', '""'))
    return bool(field) and bool(re.search(rf"(?<!\w){spelt}(?!\w)", expression, re.IGNORECASE))


def field_type(session: Session, *spellings: str) -> str:
    """The narrowest SQL type that holds every value of a field."""
    return session.row("query/field_type", {"value": _value(spellings)})["type"]


def _value(spellings: Iterable[str]) -> str:
    pointers = ("/" + field.replace("~", "~0").replace("/", "~1") for field in spellings)
    return f"coalesce({', '.join(f'metadata ->> {statements.literal(p)}' for p in pointers)})"


def _column(session: Session, spellings: list[str]) -> str:
    value, kind = _value(spellings), field_type(session, *spellings)
    if kind != "varchar":
        value = f"try_cast(nullif({value}, '') as {kind})"
    return f"{value} as {statements.identifier(spellings[0])}"
