"""Reading a day as people write it: 25/11/2022, 25.11.22, Nov 25th, 2022, 25 novembre 2022."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

# English, French, German, Spanish, Italian, Portuguese and Dutch, without their accents.
_MONTHS = (
    "january janvier januar janner enero gennaio janeiro januari",
    "february fevrier februar febrero febbraio fevereiro februari",
    "march mars marz maerz marzo marco maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
_NAMES = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}

_WEEKDAY = r"(?:[a-z-]{2,13}\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?"
_NAMED = [
    re.compile(
        rf"{_WEEKDAY}{_DAY}[-./ ]*(?:(?:of|de) )?(?P<month>[a-z]+)[-.,/ ]*(?:de )?"
        r"(?P<year>\d{4}|\d\d)"
    ),
    re.compile(rf"{_WEEKDAY}(?P<month>[a-z]+)[-./ ]+{_DAY}[-,/ ]+(?P<year>\d{{4}})"),
    re.compile(r"(?P<year>\d{4})[-/ ](?P<month>[a-z]+)[-/ ](?P<day>\d\d?)"),
]
_YEAR_FIRST = re.compile(r"(\d{4})[-./年] ?(\d\d?)[-./月] ?(\d\d?)[.日]?")
# With a short year, 1.2.10 is a version, and 22-11-25 could begin with its year.
_YEAR_LAST = re.compile(
    r"(\d\d?)[-./] ?(\d\d?)[-./] ?(\d{4})|(\d\d?)/(\d\d?)/(\d\d)|(\d\d)\.(\d\d)\.(\d\d)"
)


class Day(NamedTuple):
    """A text's meaning if days come first, and if months do."""

    dmy: date | None
    mdy: date | None
    kind: str
    """`day` if order is no question, `either` if it is open, `dmy` or `mdy`, or else `text`."""


def read(text: str) -> Day:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    plain = " ".join(plain.split())
    if found := _YEAR_LAST.fullmatch(plain):
        first, second, year = filter(None, found.groups())
        dmy, mdy = _date(year, int(second), first), _date(year, int(first), second)
        if dmy == mdy:
            return _certain(dmy)
        if dmy and mdy and "." not in plain:  # those who write points put the day first
            return Day(dmy, mdy, "either")
        return Day(dmy, mdy, "dmy" if dmy else "mdy")
    if found := _YEAR_FIRST.fullmatch(plain):
        return _certain(_date(found[1], int(found[2]), found[3]))
    for pattern in _NAMED:
        if (found := pattern.fullmatch(plain)) and found["month"] in _NAMES:
            return _certain(_date(found["year"], _NAMES[found["month"]], found["day"]))
    return _certain(None)


def _certain(day: date | None) -> Day:
    return Day(day, day, "day" if day else "text")


def _date(year: str, month: int, day: str) -> date | None:
    century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900  # as POSIX has it
    try:
        return date(century + int(year), month, int(day))
    except ValueError:
        return None
