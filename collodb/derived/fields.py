"""How many documents have each kind of value in each metadata field.

A field's type follows from these tallies, so it needs no look at the documents, and does not
depend on the order in which they came.
"""

from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from collodb.derived import dates
from collodb.derived.ledger import Derived
from collodb.errors import UsageError
from collodb.storage.session import Session
from collodb.storage.statements import literal

_SIGN, _LEAD, _SPACE = "[-+]?", r"[1-9]\d{0,2}", r"[ '\x{a0}\x{202f}]"
NUMBERS = {
    "integer": rf"{_SIGN}(0|[1-9]\d{{0,17}}|[1-8]\d{{18}})",
    "padded": r"0\d{1,17}",
    # 1.250 and 1,250 take their meaning from the field's other values.
    "point?": rf"{_SIGN}{_LEAD}\.\d{{3}}",
    "comma?": rf"{_SIGN}{_LEAD},\d{{3}}",
    "point": rf"{_SIGN}((0|[1-9]\d{{0,14}})(\.\d+)?|\.\d+)([eE]{_SIGN}\d{{1,3}})?",
    "grouped": rf"{_SIGN}{_LEAD}((,|{_SPACE})\d{{3}}){{1,4}}(\.\d+)?",
    "comma": rf"{_SIGN}(\d{{1,15}},\d+|{_LEAD}((\.|{_SPACE})\d{{3}})+,\d+|{_LEAD}(\.\d{{3}}){{2}})",
}
"""The ways to write a number. A value has the first kind that it fits."""

ISO = r"\d{4}-\d\d-\d\d([T ]\d\d.*)?"
CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_ZONE = r"( ?(z|[a-z]{2,3}t|utc)\b)?( ?[-+]\d\d:?\d\d)?( \(\w+\))?"
_TIME = rf"(?i)(,? at|,)?[ T]+{CLOCK}( ?[ap]\.?m\.?)?{_ZONE}"
_LIKE_A_DAY = r"([^\d ]+ ){0,2}([A-Za-z]+[-./])?\d\d?\D(.*\D)?\d\d(\d\d)?|\d{4}[-./ 年].+\d[.日]?"
_MISSING = r"(?i)#?n[./]?a\.?|n\.?d\.?|nan|nat|null|nil|none|unknown|missing|<na>|\\n|[-–—?.]+"

TYPES = (
    *("text", "integer", "double", "decimal-comma", "boolean"),
    *("date", "date-dmy", "date-mdy", "timestamp", "list", "json"),
)
_ALIASES = {"varchar": "text", "string": "text", "str": "text", "bigint": "integer"}
_ALIASES |= {"int": "integer", "number": "double", "float": "double", "bool": "boolean"}
_ALIASES |= {"datetime": "timestamp", "dmy": "date-dmy", "mdy": "date-mdy"}


def pins(wishes: Iterable[str]) -> dict[str, str]:
    """The types that `--field-type NAME=TYPE` asks for. The type `auto` stands for none."""
    found = {}
    for wish in wishes:
        name, _, given = wish.rpartition("=")
        kind = _ALIASES.get(given := given.strip().lower(), given)
        if not name or kind not in (*TYPES, "auto"):
            raise UsageError(
                f"--field-type takes NAME=TYPE, not {wish!r}. The types are {', '.join(TYPES)}; "
                "auto takes a pin away."
            )
        found[name.lower()] = kind
    return found


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {literal(pattern)})"


def day_text(value: str) -> str:
    """SQL for a value without its time of day, if what is left may be a day."""
    day = f"regexp_replace({value}, {literal(_TIME)}, '')"
    return f"case when strlen({value}) < 64 and {matches(day, _LIKE_A_DAY)} then {day} end"


def _kind(value: str) -> str:
    """SQL for a value's kind. It is null for text, some of which `dates` can read."""
    numbers = " ".join(f"when {matches(value, p)} then '{kind}'" for kind, p in NUMBERS.items())
    return f"""case
        when coalesce({value}, '') = '' then 'empty'
        when starts_with({value}, '[') and json_valid({value}) then 'list'
        when starts_with({value}, '{{') and json_valid({value}) then 'json'
        when strlen({value}) >= 64 then null
        when {matches(value, ISO)} and try_cast({value} as timestamp) is not null
            then if(strlen({value}) = 10, 'iso', 'iso+time')
        when {matches(value, "(?i)true|false")} then 'boolean'
        when {matches(value, _MISSING)} then 'missing'
        when {value} < ':' then case {numbers} end
    end"""


_TALLY = f"""
select field, coalesce(kind, 'text') as kind, day, day != value as has_time, sum(documents)::bigint
from (
    select *, case when kind is null then {day_text("value")} end as day
    from (select *, {_kind("value")} as kind from temp.field_values)
)
group by all"""


class Fields(Derived):
    name = "fields"

    @property
    def tables(self) -> tuple[str, ...]:
        return ("field_kinds",)

    def describe(self, session: Session, documents: str, sign: int) -> None:
        if not session.table("derived/field_values", documents=documents)[0][0].as_py():
            return
        tally: Counter[tuple[str, str]] = Counter()
        rows = session.execute(_TALLY).to_pydict().values()
        for field, kind, day, has_time, count in zip(*rows, strict=True):
            if day and (kind := dates.read(day).kind) != "text" and has_time:
                kind += "+time"
            tally[field, kind] += sign * count
        names, kinds = map(list, zip(*tally, strict=True))
        session.run("derived/add_field_kinds", fields=names, kinds=kinds, counts=[*tally.values()])

    def fingerprints(self, session: Session) -> pa.Table:
        return session.execute(
            "select 0 as subject, sum(hash(field, kind, documents))::varchar as fingerprint "
            "from _collodb.field_kinds having count(*) > 0"
        )


FIELDS = Fields()
