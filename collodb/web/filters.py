"""The filters in a page's address, such as `from:year=1990`, as a condition and in words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import duckdb

from collodb.storage.statements import identifier, literal

_KEY = re.compile(r"(?:(a|b)\.)?(?:(is|has|like|in|from|to):(.+)|where)", re.DOTALL)
_WORDS = {"is": "is", "has": "has", "like": "contains", "in": "in", "from": "from", "to": "up to"}


@dataclass(frozen=True)
class Filter:
    key: str
    side: str
    """The side of a comparison that it is for, "a" or "b", or else ""."""
    test: str | None
    field: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        if self.test is None:
            return " and ".join(self.values)
        more = f" or {len(self.values) - 3} more" if len(self.values) > 4 else ""
        listed = " or ".join(self.values[: 3 if more else 4])
        return f"{self.field} {_WORDS[self.test]} {listed}{more}"

    @property
    def sql(self) -> str:
        if self.test is None:
            return all_of(*self.values) or ""
        name, texts, last = column(self.field), list(map(literal, self.values)), self.values[-1]
        if self.test == "is":
            return f"{name} = {texts[0]}" if len(texts) == 1 else f"{name} in ({', '.join(texts)})"
        if self.test == "has":
            return f"list_has_any({name}::varchar[], [{', '.join(texts)}])"
        if self.test == "like":
            return f"contains(lower({name}::varchar), lower({texts[-1]}))"
        if self.test == "in":
            return f"starts_with({name}::varchar, {texts[-1]})"
        if re.fullmatch(r"\d{4}-\d\d-\d\d", last):
            name += "::date"
        bound = last if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", last) else texts[-1]
        return f"{name} {'>=' if self.test == 'from' else '<='} {bound}"


def parse(pairs: Iterable[tuple[str, str]]) -> list[Filter]:
    gathered: dict[str, list[str]] = {}
    for key, value in pairs:
        if value.strip():
            gathered.setdefault(key, []).append(value)
    return [
        Filter(key, found[1] or "", found[2], found[3] or "", tuple(dict.fromkeys(values)))
        for key, values in gathered.items()
        if (found := _KEY.fullmatch(key))
    ]


def all_of(*conditions: str | None) -> str | None:
    given = [condition for condition in conditions if condition]
    if len(given) < 2:
        return given[0] if given else None
    return " and ".join(f"({c})" if re.search(r"(?i)\bor\b", c) else c for c in given)


def column(field: str) -> str:
    """A field's name in SQL, in quotes only if it needs them."""
    is_plain = re.fullmatch(r"[a-z_][a-z0-9_]*", field) and field not in _keywords()
    return field if is_plain else identifier(field)


@cache
def _keywords() -> frozenset[str]:
    sql = "select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'"
    with duckdb.connect() as connection:
        return frozenset(name for (name,) in connection.execute(sql).fetchall())
