import gzip
import io
import json
import os
import sys
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from collodb.errors import SourceError
from collodb.sources import limits, splits
from collodb.sources.batch import BATCH_DOCUMENTS, ReadOptions
from collodb.sources.streams import read_stdin


@pytest.fixture
def small_splits(monkeypatch):
    monkeypatch.setattr(splits, "BATCH_SIZE", 500)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_line_ranges_cover_the_file_and_agree(read, splits_of, tmp_path, small_splits, end):
    # On their own, the later splits would choose the field named text.
    rows = [{"body": "é" * i} | ({"text": "x"} if i > 1100 else {}) for i in range(1, 1200)]
    got = read("a.jsonl", (end * 2).join(json.dumps(row, ensure_ascii=False) for row in rows))
    assert len(splits_of("a.jsonl")) > 100
    assert got.texts == [row["body"] for row in rows]
    assert got.lines == list(range(1, 2 * len(rows), 2))
    assert got.metadata[-1] == {"text": "x"}
    assert sum(batch.bytes_read for batch in got.batches) == (tmp_path / "a.jsonl").stat().st_size


def test_bad_line_in_a_late_split(read, small_splits):
    with pytest.raises(SourceError, match="line 2001:"):
        read("a.jsonl", '{"text": "a"}\n' * 2000 + "{\n")


def test_file_that_shrinks_or_goes_after_planning(splits_of, tmp_path, small_splits):
    path = tmp_path / "a.txt"
    path.write_text("line\n" * 500)
    last = splits_of("a.txt", lines=True, skip_bad=True)[-1]
    path.write_text("line\n")
    with pytest.raises(SourceError, match="changed while"):
        list(last.read())
    path.unlink()
    with pytest.raises(SourceError, match=r"Cannot see a\.txt"):
        list(last.read())


def test_parquet_by_row_groups(read, splits_of, tmp_path, small_splits):
    texts = [f"{i} " * 40 for i in range(30)]
    when = pa.array([1] * 30, pa.timestamp("ns"))
    table = pa.table({"id": range(30), "text": texts, "at": when, "x": [float("nan")] * 30})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=10)
    got = read("a.parquet")
    assert len(splits_of("a.parquet")) == 3
    assert (got.ids, got.texts) == ([str(i) for i in range(30)], texts)
    assert got.lines == list(range(1, 31))
    assert got.metadata[0] == {"at": "1970-01-01T00:00:00", "x": None}


def test_small_files_are_bundled(read, tmp_path, small_splits):
    for name in "abcde":
        (tmp_path / f"{name}.txt").write_text(name * 200)
    bundles = [batch.ids for batch in read("").batches]
    assert bundles == [["a.txt", "b.txt"], ["c.txt", "d.txt"], ["e.txt"]]


def test_long_file_comes_in_batches(read):
    got = read("a.csv", "text\n" + "a\n" * (BATCH_DOCUMENTS + 1))
    assert [len(batch.texts) for batch in got.batches] == [BATCH_DOCUMENTS, 1]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize(("name", "content"), [("a.jsonl", '{"text": "é"}'), ("a.txt", "é")])
def test_compression(read, tmp_path, suffix, name, content):
    path = tmp_path / f"{name}.{suffix}"
    with xopen(path, "wt", threads=0) as file:
        file.write(content)
    assert read(path.name).texts == ["é"]
    with pytest.raises(SourceError, match="cut short"):
        read(path.name, path.read_bytes()[:-6])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"a" * 2_000_000, "over the limit"),
        ("a.jsonl", b'{"text": "' + b"a" * 2_000_000 + b'"}', "line 1: .*over the limit"),
        ("a.csv", b"text\n" + b"a" * 2_000_000, "line 2: .*over the limit"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 4_000_000), "decompresses"),
    ],
    ids=["file", "json", "csv", "expansion"],
)
def test_limits(read, monkeypatch, name, content, message):
    monkeypatch.setattr(limits, "MAX_DOCUMENT", 1 << 20)
    with pytest.raises(SourceError, match=message):
        read(name, content)


def test_named_pipe(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    write = (tmp_path / "pipe").write_text
    threading.Thread(target=write, args=['{"text": "a"}\n'], daemon=True).start()
    got = read("pipe")
    assert (got.texts, got.batches[0].origin) == (["a"], "stream")


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        (b'{"text": "a"}\n{"text": "b"}\n', {}, ["a", "b"]),
        (gzip.compress(b'{"text": "a"}\n'), {}, ["a"]),
        (b"{braces} and\nmore", {}, ["{braces} and\nmore"]),
        (b"a\nb\n", {"lines": True}, ["a", "b"]),
        (b"n,text\n1,a\n", {"input_format": "csv"}, ["a"]),
    ],
    ids=["json", "gzip", "text", "lines", "csv"],
)
def test_stdin(gather, monkeypatch, content, options, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    got = gather(read_stdin(ReadOptions(**options)))
    assert (got.texts, got.ids) == (texts, [None] * len(texts))
    assert (got.batches[0].origin, got.batches[0].sources[0]) == ("stream", "stdin")
