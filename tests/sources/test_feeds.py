"""Patches, deletions, files that grow, and pipes that go quiet."""

import gzip
import io
import json
import os
import random
import sys

import duckdb
import pytest

from collodb.errors import SourceError
from collodb.sources.batch import ReadOptions
from collodb.sources.bookmarks import resume
from collodb.sources.discovery import discover
from collodb.sources.objects import read_objects
from collodb.sources.splits import plan
from collodb.sources.streams import read_stdin

PATCHING = {"patching": True, "remembered_text_fields": ("text",)}


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_patches_and_deletions_are_told_from_empty_texts(read):
    rows = [
        {"id": "a", "text": "wine", "gone": False},
        {"id": "b", "text": None},
        {"id": "c", "text": ""},
        {"id": "d", "shelf": "top"},
        {"id": "e", "text": "salt", "Gone": "TRUE"},
        {"shelf": "no id"},
    ]
    got = read("a.jsonl", jsonl(*rows), delete_field="gone")
    [batch] = got.batches
    assert (batch.patches, batch.deletions) == ([3], [4])
    assert got.texts == ["wine", "", "", "", "", ""]
    assert got.metadata[0] == {"gone": False}


@pytest.mark.parametrize("given", [(), ("text",)])
@pytest.mark.parametrize("content", ['{"id": "a", "shelf": "top"}\n', "id,shelf\na,top\n"])
def test_file_of_patches(read, content, given):
    got = read("a.jsonl" if "{" in content else "a.csv", content, text_fields=given, **PATCHING)
    assert (got.batches[0].patches, got.metadata) == ([0], [{"shelf": "top"}])


def test_prose_in_a_patch(read, gather):
    row = {"id": "a", "title": "A longer title for the same paper"}
    assert read("a.jsonl", jsonl(row), **PATCHING).batches[0].is_guessed
    assert gather(read_objects(row, ReadOptions(**PATCHING))).batches[0].patches == [0]
    with pytest.raises(SourceError, match='no field "txet"'):
        read("a.jsonl", text_fields=("txet",), **PATCHING)


def test_deletions_need_ids_and_plain_flags(read):
    assert read("a.csv", "id,op.gone\n7,1\n", delete_field="op.gone").batches[0].deletions == [0]
    content = jsonl({"text": "a", "gone": True}, {"id": 1, "text": "a", "gone": "maybe"})
    first, second = read("a.jsonl", content, delete_field="gone", skip_bad=True).bad
    assert "without an id" in first
    assert "true or false" in second


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", ""), ("a.csv", "id,text\n"), ("a.json", "[]"), ("a.conllu", "\n")],
)
def test_empty_feed(read, name, content):
    assert read(name, content).texts == []


@pytest.fixture
def follow(tmp_path, gather):
    """Read a file from where the last call stopped. Give what was read, and if it went on."""
    states = {}

    def follow(name, **options):
        options = ReadOptions(**options)
        [file] = discover([tmp_path / name], tmp_path, tmp_path / "i.duckdb", options).files
        if name in states:
            file = resume(file, states[name], options)
        got = gather(batch for split in plan([file], options) for batch in split.read())
        states.update(batch.bookmark for batch in got.batches if batch.bookmark)
        return got, file.start is not None

    return follow


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.txt", "a.csv", "a.tsv"])
def test_file_that_grows_by_any_bytes(follow, read, tmp_path, name, end):
    rng = random.Random(1)
    lines = {
        "a.jsonl": [json.dumps({"id": i, "body": f"é {i}"}, ensure_ascii=False) for i in range(40)],
        "a.txt": [f"é {i}" for i in range(40)],
        "a.csv": ["Report", "id;body", *(f'{i};"é{end * (i % 2)} {i}"' for i in range(40))],
        "a.tsv": ["id\tbody", *(f"{i}\té {i}" for i in range(40))],
    }[name]
    content = "".join(line + end for line in lines).encode()
    options = {"growing": True, "lines": True, "batch_size": 60}
    seen, size = {}, 0
    while size < len(content):
        size += rng.choice([1, 2, 3, 9, 100])
        (tmp_path / name).write_bytes(content[:size])
        got, _ = follow(name, **options)
        rows = dict(zip(got.lines, zip(got.ids, got.texts, strict=True), strict=True))
        assert name == "a.csv" or not rows.keys() & seen.keys()
        seen |= rows
    whole = read(name, lines=True)
    assert seen == dict(zip(whole.lines, zip(whole.ids, whole.texts, strict=True), strict=True))
    assert follow(name, **options)[0].batches == []


def test_edit_truncation_and_other_options_start_again(follow, tmp_path):
    path, rows = tmp_path / "a.jsonl", [{"text": "red", "title": "x"}] * 3
    path.write_text(jsonl(*rows))
    follow("a.jsonl", text_fields=("text",))
    assert follow("a.jsonl")[1]
    assert not follow("a.jsonl", text_fields=("title",))[1]
    path.write_text(jsonl(*rows, *rows).replace("red", "rod", 1))
    assert len(follow("a.jsonl")[0].texts) == 6
    path.write_text(jsonl(*rows))
    assert not follow("a.jsonl")[1]


def test_last_line_without_a_break(follow, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n{"text": "b')
    got, _ = follow("a.jsonl")
    assert (got.texts, got.batches[-1].waits) == (["a"], True)
    for content, texts in [("a\nb", ["a", "b"]), ("a\nbc", ["a", "bc"]), ("a\nbc\nd\n", ["d"])]:
        (tmp_path / "a.txt").write_text(content)
        assert follow("a.txt", lines=True)[0].texts == texts


def test_compressed_file_is_unchanged_or_read_whole(follow, tmp_path):
    packed = gzip.compress(b'{"text": "a"}\n')
    for content, count in [(packed, 1), (packed, 0), (packed * 2, 2)]:
        (tmp_path / "a.jsonl.gz").write_bytes(content)
        assert len(follow("a.jsonl.gz")[0].texts) == count


@pytest.mark.parametrize(
    ("first", "rest", "options"),
    [
        (b'{"text": "a"}\n{"text": ', b'"b"}\n', {}),
        (b"id,text\n1,a\n2,", b"b\n", {"input_format": "csv"}),
        (b"a\nb", b"\n", {"lines": True}),
    ],
)
def test_quiet_pipe(monkeypatch, first, rest, options):
    out, into = os.pipe()
    os.write(into, first)
    with os.fdopen(out) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        batches = read_stdin(ReadOptions(commit_every=0.05, **options))
        due, quiet = next(batches), next(batches)
        assert (due.texts, due.is_due, quiet.texts, quiet.is_due) == (["a"], True, [], True)
        os.write(into, rest)
        os.close(into)
        assert [text for batch in batches for text in batch.texts] == ["b"]


def test_pipe_gives_its_rows_before_a_fault(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "a"}\n{bad\n')))
    batches = read_stdin(ReadOptions(commit_every=60))
    assert next(batches).texts == ["a"]
    with pytest.raises(SourceError, match="line 2"):
        next(batches)


def test_export_of_texts(read, tmp_path):
    rows = """values ('a', 'x <b> y', '{"id": 1, "text": 2}'::json, 'en'), ('b', '', '{}', null)"""
    relation = duckdb.sql(f"from ({rows}) t(doc_id, text, metadata, language)")
    relation.write_parquet(str(tmp_path / "a.parquet"))
    got = read("a.parquet")
    assert (got.ids, got.texts) == (["a", "b"], ["x <b> y", ""])
    assert got.metadata == [{"id": 1, "text": 2}, {}]
    assert not got.batches[0].may_have_markup
