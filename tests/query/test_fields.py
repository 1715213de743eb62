"""Metadata as typed columns."""

import shutil
from datetime import date, datetime

import pytest

import collodb
from collodb import QueryError, UsageError
from collodb.query import conditions
from collodb.storage.session import Session

A, B, C = date(2021, 3, 4), date(2022, 11, 25), date(2023, 1, 13)
NOON, NIGHT = datetime(2022, 11, 25, 12, 30), datetime(2021, 3, 4, 0, 5, 9)

# For each field: its type, and each value as it is written and as it should read.
CASES = {
    "dmy": ("date", {"04/03/2021": A, "25/11/2022": B, "13/1/23": C}),
    "mdy": ("date", {"03/04/2021": A, "11-25-2022": B, "1/13/2023": C}),
    "dotted": ("date", {"04.03.2021": A, "4. 3. 2021": A, "04.03.21": A}),
    "named": ("date", {"25 November 2022": B, "Mar 4th, 2021": A, "13-Jan-23": C, "25NOV2022": B}),
    "foreign": ("date", {"4. März 2021": A, "25 de noviembre de 2022": B, "ven. 13 janv. 2023": C}),
    "ymd": ("date", {"2021/03/04": A, "2022-11-25": B, "2023-1-13": C, "2021年3月4日": A}),
    "bad_day": ("date", {"2021-03-04": A, "25/11/2022": B, "13.01.2023": C, "31/02/2022": None}),
    "iso": ("timestamp", {"2022-11-25T12:30:00Z": NOON, "2021-03-04 00:05:09": NIGHT}),
    "clock": ("timestamp", {"11/25/2022 12:30 PM": NOON, "3/4/2021, 12:05:09 am": NIGHT}),
    "mail": (
        "timestamp",
        {"Fri, 25 Nov 2022 12:30:00 GMT": NOON, "Thu Mar 04 00:05:09 +0000 2021": NIGHT},
    ),
    "gaps": ("integer", {2019: 2019, "n/a": None, "-": None, "": None, " 2021 ": 2021}),
    "dirty": ("integer", {1: 1, "2": 2, -3: -3, "c. 1900": None}),
    "big": ("integer", {1234567890123456789: 1234567890123456789}),
    "mixed": ("text", {1: "1", "2": "2", "x": "x", "y": "y"}),
    "codes": ("text", {"007": "007", "10": "10", "11": "11"}),
    "versions": ("text", {"1.2.10": "1.2.10", "10.1.3": "10.1.3"}),
    "reals": ("double", {1: 1, 2.5: 2.5, "1.250": 1.25, "1e3": 1000, "NaN": None}),
    "commas": ("double", {"3,5": 3.5, "-1.234,5": -1234.5, "1,250": 1.25, "2.000": 2000, 7: 7}),
    "thousands": ("double", {"1,234.5": 1234.5, "1,250": 1250, "1 000 000": 1e6}),
    "flag": ("boolean", {True: True, "FALSE": False, "unknown": None}),
    "tags": ("list", {("a", "b, c"): ["a", "b, c"], (): [], ("it's",): ["it's"], "x": ["x"]}),
    'odd "name"/~\'s.*': ("integer", {4: 4}),
}
OTHERS = [
    {"open": "04/03/2021", "Year": 2020, "source": "Reuters", "price": "1,250", "when": "soon"},
    {"open": "05/06/2022", "year": 2021, "price": "980", "when": "25/11/2022"},
]


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    rows = [{"id": str(n), "text": "The wine is red and it is on the table."} for n in range(5)]
    for name, (_, values) in CASES.items():
        for row, value in zip(rows, values, strict=False):
            row[name] = list(value) if isinstance(value, tuple) else value
    rows[:2] = [row | more for row, more in zip(rows, OTHERS, strict=False)]
    index = collodb.Index(tmp_path_factory.mktemp("typed") / "index.duckdb")
    index.add(rows[:2], text_field="text")
    index.add(rows[2:], text_field="text")
    return index


def column(index, expression):
    with Session(index.path, 1) as session, session.reading():
        conditions.values(session, expression, "found")
        return session.execute("select value from found order by doc")["value"].to_pylist()


@pytest.mark.parametrize("name", CASES)
def test_values(typed, name):
    kind, values = CASES[name]
    assert column(typed, name)[: len(values)] == list(values.values())
    (row,) = [row for row in typed.fields().to_pylist() if row["field"] == name]
    assert row["type"] == kind
    assert row["misfits"] == sum(read is None and raw != "" for raw, read in values.items())


def test_conditions(typed, caplog):
    def ids(where):
        return typed.query("from documents order by 1", where=where)["doc_id"].to_pylist()

    assert ids("dmy >= '2022-06-01' and 'open' != ''") == ["1", "2"]
    assert ids("YEAR >= 2020 and language = 'en'") == ["0", "1"]
    assert ids("'a' in tags") == ["0"] and not caplog.text
    assert ids("gaps >= 2020") == ["4"]
    assert "In 2 of 4 documents its value does not fit, such as '-'" in caplog.text
    for where, message in (("tokens > ?", "parameters"), ("yeer = 1", r"Year \(integer\)")):
        with pytest.raises(QueryError, match=message):
            ids(where)


def test_doubts_are_voiced(typed, caplog):
    assert column(typed, "price")[:2] == [1250, 980] and "price=decimal-comma" in caplog.text
    assert column(typed, "when")[0] == "soon" and "when is compared as text" in caplog.text
    with pytest.raises(QueryError, match="open=date-dmy"):
        typed.top(where="open > '2022-01-01'")


def test_a_field_that_hides_a_built_in_column(typed, caplog):
    assert column(typed, "built_in.source") == ["python"] * 5 and not caplog.text
    assert column(typed, "source") == ["Reuters", *["python"] * 4]
    assert "4 of 5 documents" in caplog.text


def test_pins(typed, tmp_path):
    index = collodb.Index(shutil.copy(typed.path, tmp_path))
    wishes = ["Open=date-mdy", "price=decimal-comma", "codes=integer", "gaps=text", "reals=int"]
    index.fields(field_type=wishes)
    assert column(index, "open")[:2] == [date(2021, 4, 3), date(2022, 5, 6)]
    assert column(index, "price")[:2] == [1.25, 980] and column(index, "codes")[:2] == [7, 10]
    assert column(index, "gaps")[:2] == ["2019", "n/a"] and column(index, "reals")[:2] == [1, None]
    index.fields(field_type="codes=auto")
    assert column(index, "codes")[0] == "007" and column(index, "open")[0] == date(2021, 4, 3)
    for wish in ("open", "open=day", "missing=text"):
        with pytest.raises(UsageError):
            index.fields(field_type=wish)


def test_types_follow_the_documents(typed, tmp_path):
    index = collodb.Index(shutil.copy(typed.path, tmp_path))
    index.remove("2", "3")
    index.add({"id": "5", "text": "tea", "open": "25/11/2022"})
    assert column(index, "mixed")[:2] == [1, 2] and column(index, "open")[0] == A
    assert not index.check()


def test_the_overview(built, rows):
    years = sorted(row["year"] for row in rows if row["year"] > 2000)
    commonest = max(sorted(set(years)), key=years.count)
    found = {row["field"]: row for row in built.fields(where="year > 2000", limit=1).to_pylist()}
    assert found["year"] == {
        "field": "year",
        "type": "integer",
        "documents": len(years),
        "misfits": 0,
        "distinct": len(set(years)),
        "min": str(years[0]),
        "max": str(years[-1]),
        "values": [{"value": str(commonest), "documents": years.count(commonest)}],
    }
    assert found["language"]["documents"] == len(years)
