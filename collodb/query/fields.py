"""Metadata fields as typed columns. A field has the type of the great majority of its values."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from collodb.derived import dates
from collodb.derived.fields import CLOCK, ISO, NUMBERS, day_text, matches, pins
from collodb.errors import UsageError
from collodb.storage.session import Session
from collodb.storage.settings import Settings
from collodb.storage.statements import identifier, literal

MAJORITY = 0.75
PADDED = 0.05
"""With a larger share of numbers like 007, a field holds codes, and stays text."""

SQL_TYPES = {"text": "varchar", "integer": "bigint", "list": "varchar[]"}
_DAYS = ("iso", "day", "dmy", "mdy", "either")
_DATES = (*_DAYS, *(f"{kind}+time" for kind in _DAYS))


@dataclass
class Field:
    spellings: list[str] = field(default_factory=list)
    """SQL names ignore case, so one source's "Year" and another's "year" are one column."""
    kinds: Counter[str] = field(default_factory=Counter)
    pin: str | None = None

    @property
    def name(self) -> str:
        return self.spellings[0]

    def count(self, *kinds: str) -> int:
        return sum(self.kinds[kind] for kind in kinds)

    @property
    def documents(self) -> int:
        """Those in which it is not empty."""
        return self.kinds.total() - self.kinds["empty"]

    @cached_property
    def type(self) -> str:
        dated = "timestamp" if any(kind.endswith("+time") for kind in self.kinds) else "date"
        if self.pin:
            meant = {"decimal-comma": "double", "date-dmy": dated, "date-mdy": dated}
            return meant.get(self.pin, self.pin)
        voters = self.documents - self.kinds["missing"]
        numeric = "double" if self.count(*NUMBERS) > self.count("integer", "padded") else "integer"
        shares = {
            numeric: self.count(*NUMBERS) * (self.kinds["padded"] <= PADDED * voters),
            dated: self.count(*_DATES),
            **{kind: self.kinds[kind] for kind in ("boolean", "list", "json")},
        }
        return next((name for name, n in shares.items() if n >= MAJORITY * voters > 0), "text")

    @property
    def order(self) -> str | None:
        """Whether 04/03/2021 is `dmy` or `mdy`; None if the other dates do not tell."""
        if self.pin in ("date-dmy", "date-mdy"):
            return self.pin[-3:]
        votes = {order: self.count(order, f"{order}+time") for order in ("dmy", "mdy")}
        return next((o for o, n in votes.items() if n >= MAJORITY * sum(votes.values()) > 0), None)

    @property
    def is_ambiguous(self) -> bool:
        is_open = self.count("either", "either+time") and not self.order
        return self.type in ("date", "timestamp") and bool(is_open)

    @property
    def has_stray_dates(self) -> bool:
        """Whether it is text, with many dates that would not sort as text."""
        odd = self.count(*_DATES) - self.count("iso", "iso+time")
        return self.type == "text" and not self.pin and odd > (1 - MAJORITY) * self.documents

    @property
    def has_open_commas(self) -> bool:
        """Whether nothing says if 1,250 is more than a thousand."""
        evidence = self.count("point", "point?", "grouped", "comma") or self.pin
        return self.type == "double" and bool(self.kinds["comma?"]) and not evidence

    @property
    def may_have_misfits(self) -> bool:
        if self.type in ("date", "timestamp"):
            other = {"dmy": "mdy", "mdy": "dmy", None: ""}[self.order]
            return self.count(*_DATES) - self.count(other, f"{other}+time") < self.documents
        fitting = self.count(*NUMBERS) if self.type == "double" else self.kinds[self.type]
        return self.type != "text" and fitting < self.documents

    @property
    def _is_plain(self) -> bool:
        """Whether a cast reads every value."""
        clean = self.count("integer", "point", "point?") if self.type == "double" else 0
        clean += self.count("iso", "iso+time") if self.type in ("date", "timestamp") else 0
        return (clean or self.kinds[self.type]) == self.documents

    @property
    def raw(self) -> str:
        """SQL for its text, in a relation that has `metadata`."""
        paths = ("/" + name.replace("~", "~0").replace("/", "~1") for name in self.spellings)
        return f"coalesce({', '.join(f'(metadata ->> {literal(path)})' for path in paths)})"

    def typed(self, session: Session, raw: str) -> str:
        """SQL for the value of a column of its text. What does not fit is null."""
        kind, value = SQL_TYPES.get(self.type, self.type), f"trim({raw})"
        if self.type == "text":
            return raw
        if self.type == "list":
            items = f"try_cast(try_cast({raw} as json) as {kind})"
            return f"if(starts_with({value}, '['), {items}, if({value} != '', [{raw}], null))"
        if not self._is_plain and self.type in ("integer", "double"):
            return self._number(value)
        if not self._is_plain and self.type in ("date", "timestamp"):
            return f"({self._moment(session, value)})::{kind}"
        return f"try_cast({raw} as {kind})"

    def _number(self, value: str) -> str:
        is_comma = self.pin == "decimal-comma" or (
            not self.pin and self.kinds["comma"] > self.count("point", "grouped")
        )
        by_point = f"regexp_replace({value}, '[^-\\d.]', '', 'g')"
        by_comma = f"replace(regexp_replace({value}, '[^-\\d,]', '', 'g'), ',', '.')"
        digits = {
            "point?": by_comma if is_comma and not self.kinds["point"] else value,
            "comma?": by_comma if is_comma else by_point,
            "grouped": by_point,
            "comma": by_comma,
        }
        cases = " ".join(
            f"when {matches(value, pattern)} then {digits.get(kind, value)}"
            for kind, pattern in NUMBERS.items()
            if self.kinds[kind] or kind == "integer"
        )
        if self.type == "integer":  # a cast would round 2.5
            whole = literal(r"^([-+]?\d+)(\.0*)?$")
            return f"try_cast(regexp_extract(case {cases} end, {whole}, 1) as bigint)"
        return f"try_cast(case {cases} end as double)"

    def _moment(self, session: Session, value: str) -> str:
        iso = f"case when {matches(value, ISO)} then try_cast({value} as timestamp) end"
        if self.count(*_DATES) == self.count("iso", "iso+time"):
            return iso
        table = identifier(f"days of {self.name}")
        days = session.remembered(("days", self.name), lambda: self._days(session))
        session.execute(f"create or replace temp table {table} as from days", days=days)
        if not any(kind.endswith("+time") for kind in self.kinds):
            return f"coalesce({iso}, (select _day from temp.{table} where _text = {value}))"
        day = f"(select _day from temp.{table} where _text = {day_text(value)})"
        clock = f"coalesce(try_cast(regexp_extract({value}, {literal(CLOCK)}) as time), '00:00')"
        hours = (
            f"case regexp_extract(lower({value}), '\\d ?([ap])\\.?m', 1) "
            f"when 'p' then 12 * (hour({clock}) < 12)::int "
            f"when 'a' then -12 * (hour({clock}) = 12)::int else 0 end"
        )
        return f"coalesce({iso}, {day} + {clock} + to_hours({hours}))"

    def _days(self, session: Session) -> pa.Table:
        values = f"select distinct trim({self.raw}) as value from _collodb.documents"
        found = session.execute(f"select distinct {day_text('value')} from ({values})")
        texts = found.column(0).drop_null().combine_chunks()
        read = map(dates.read, texts.to_pylist())
        if order := self.order:
            days = [getattr(day, order) for day in read]
        else:
            days = [None if day.kind == "either" else day.dmy or day.mdy for day in read]
        return pa.table({"_text": texts, "_day": pa.array(days, pa.date32())})


def load(session: Session) -> dict[str, Field]:
    """The fields, by their names in lower case."""

    def read() -> dict[str, Field]:
        pinned = Settings.load(session).field_types
        found: dict[str, Field] = {}
        for row in session.execute("from _collodb.field_kinds order by all").to_pylist():
            key = row["field"].lower()
            entry = found.setdefault(key, Field(pin=pinned.get(key)))
            entry.kinds[row["kind"]] += row["documents"]
            if row["field"] not in entry.spellings:
                entry.spellings.append(row["field"])
        return found

    return session.remembered("fields", read)


def pin(session: Session, wishes: list[str]) -> None:
    """Save the types that `--field-type` asks for."""
    wanted = pins(wishes)
    with session.writing():
        settings, known = Settings.load(session), load(session)
        if unknown := wanted.keys() - known.keys() - settings.field_types.keys():
            names = ", ".join(field.name for field in known.values()) or "none"
            raise UsageError(f"No document has a field {min(unknown)!r}. The fields are: {names}")
        settings.changed(field_types=wanted).save(session)
