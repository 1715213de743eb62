import json

import pytest

from collodb.errors import SourceError


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_ids_and_texts_stay_as_typed(read):
    rows = [{"ID": "007", "text": "NA"}, {"ID": 7.0, "text": None}, {"ID": 10**30}, {"text": 12}]
    got = read("a.jsonl", jsonl(*rows))
    assert got.ids == ["007", "7", str(10**30), None]
    assert got.texts == ["NA", "", "", "12"]
    assert (got.batches[0].text_fields, got.batches[0].id_field) == (("text",), "ID")


def test_metadata_is_sorted_and_exact(read):
    got = read("a.jsonl", jsonl({"z": 10**30 + 1, "text": "a", "b": {"y": 1, "x": 2}}))
    assert got.batches[0].metadata == [b'{"b":{"x":2,"y":1},"z":%d}' % (10**30 + 1)]


def test_nan_and_half_an_emoji(read):
    got = read("a.jsonl", '{"text": "cut \\ud83d", "score": NaN}')
    assert (got.texts, got.metadata) == (["cut \ufffd"], [{"score": None}])


def test_nested_fields_join_with_a_boundary(read):
    row = {"meta": {"key": "k", "year": 1}, "page": {"title": "A", "body": "B"}}
    got = read("a.jsonl", jsonl(row), text_fields=("page.title", "page.body"), id_field="meta.key")
    assert (got.ids, got.texts, got.metadata) == (["k"], ["A\n\nB"], [{"meta": {"year": 1}}])


@pytest.mark.parametrize(
    ("row", "options", "field"),
    [
        ({"title": "A long title of many words", "Body": "b"}, {}, "Body"),
        ({"who": "Ann", "speech": "We meet here at a time of change"}, {}, "speech"),
        ({"text": "a", "speech": "b"}, {"remembered_text_fields": ("speech",)}, "speech"),
        ({"text": "a"}, {"remembered_text_fields": ("speech",)}, "text"),
    ],
)
def test_text_field_without_option(read, row, options, field):
    assert read("a.jsonl", jsonl(row), **options).batches[0].text_fields == (field,)


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"question": "Why", "answer": "Because"}, {}, '"question", "answer"'),
        ({"text": "a"}, {"text_fields": ("body",)}, 'no field "body"'),
        ({"text": "a"}, {"id_field": "key"}, 'no field "key"'),
        ({"text": None}, {}, "no row has any text"),
        ({"text": "a", "id": [1]}, {}, "line 1: its id is a list"),
    ],
)
def test_field_errors(read, row, options, message):
    with pytest.raises(SourceError, match=message):
        read("a.jsonl", jsonl(row), **options)


def test_text_that_starts_late(read):
    assert read("a.jsonl", jsonl(*[{"n": 1}] * 1500, {"text": "late"})).texts[-2:] == ["", "late"]


def test_bad_rows(read):
    content = b'{"text": "a"}\r\n\r\n{"text": \n3\n{"text": "\xe9"}\n{"text": "b"}'
    with pytest.raises(SourceError, match=r"a\.jsonl, line 3: it is not valid JSON.*--skip-bad"):
        read("a.jsonl", content)
    got = read("a.jsonl", skip_bad=True)
    assert (got.texts, got.lines) == (["a", "b"], [1, 6])
    assert [message.split(":")[0][-1] for message in got.bad] == ["3", "4", "5"]
    assert "--encoding" in got.bad[2]


def test_growing_file_keeps_its_half_line_for_later(read):
    got = read("a.jsonl", '{"text": "a"}\n{"text": "b', growing=True)
    assert (got.texts, got.bad) == (["a"], [])
    assert read("a.jsonl", '{"text": "a"}\n{"text": "b"}', growing=True).texts == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[\n {"text": "a"},\n {"text": "b"}\n]'),
        ("a.json", '["a", "b"]'),
        ("a.json", '{"text": "a"}\n{\n"text": "b"}'),
        ("a.json", '{"count": 2, "results": [{"text": "a"}, {"text": "b"}]}'),
        ("a.jsonl", '\ufeff[{"text": "a"}, {"text": "b"}]'),
        ("feed.log", '{"text": "a"}\n{"text": "b"}\n'),
    ],
)
def test_json_layouts(read, name, content):
    assert read(name, content).texts == ["a", "b"]


def test_array_longer_than_the_buffer(read):
    rows = [{"text": "word " * (i % 90) + "é", "ok": True} for i in range(4000)]
    got = read("a.json", json.dumps(rows, indent=1))
    assert got.texts == [row["text"] for row in rows]
    assert got.lines == list(range(2, 16000, 4))


def test_array_cut_short(read):
    with pytest.raises(SourceError, match="line 3: it is not valid JSON"):
        read("a.json", '[\n{"text": "a"},\n{"text": "b')


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("depth", [150, 100_000])
def test_nesting_limit(read, name, depth):
    with pytest.raises(SourceError, match="nests deeper"):
        read(name, '{"text": "a", "x": ' + "[" * depth + "]" * depth + "}")


def test_a_list_of_authors_is_no_envelope(read):
    abstract = "We study how salt marshes store carbon over many years."
    paper = {"abstract": abstract, "authors": [{"name": "First Author"}, {"name": "Second Author"}]}
    assert read("a.json", json.dumps(paper)).texts == [abstract]
    envelope = {"status": "All is well", "papers": [{"abstract": abstract}] * 2}
    assert read("a.json", json.dumps(envelope)).texts == [abstract] * 2


ABSTRACT = "We study how salt marshes store carbon over many years of flooding."
PLACE = "Department of Earth and Planetary Sciences at the University of the Far North, Main Site"


@pytest.mark.parametrize(
    "paper",
    [
        {"abstract": ABSTRACT, "authors": [{"affiliation": PLACE}]},
        {"summary": ABSTRACT, "references": [{"text": "A book, 2020"}]},
        {"summary": ABSTRACT, "items": [{"label": "salt marsh"}]},
        {"summary": ABSTRACT, "license": {"text": "CC BY"}},
        {"summary": [ABSTRACT], "journal": "Marshes"},
        {"data": [{"text": ABSTRACT}], "errors": [{"code": 1}], "message": "All went well"},
        {"results": [{"text": ABSTRACT}], "copyright": PLACE},
    ],
)
def test_the_prose_is_the_text_wherever_it_stands(read, paper):
    assert read("a.json", json.dumps(paper)).texts == [ABSTRACT]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("a.json", {"summary": ABSTRACT, "sections": [{"text": PLACE}]}),
        ("a.jsonl", {"model": "large", "messages": [{"content": ABSTRACT}]}),
        ("a.jsonl", {"status": "ok", "results": [{"review": ABSTRACT}]}),
    ],
)
def test_prose_in_a_list_is_not_dropped_in_silence(read, name, row):
    with pytest.raises(SourceError, match="--text-field"):
        read(name, json.dumps(row))


def test_only_a_line_that_is_cut_short_waits(read):
    line = '{"id": -1.5e3, "ok": true, "x": [null], "text": "café \\u00e9\\ud83d\\ude00"}'.encode()
    for size in range(1, len(line)):
        assert read("a.jsonl", line[:size]).batches[-1].waits, line[:size]
    with pytest.raises(SourceError, match="line 2"):
        read("a.jsonl", '{"text": "a"}\n{"text": "b",}')
