import os
import signal

import pytest
import reference

import collodb
from collodb import CollodbError
from collodb.derived import kinds
from collodb.ingestion import aside

FEED = [{"id": "user/first.last", "text": "red wine"}, {"id": "b", "text": "table salt"}]
SECRET = FEED[0]["id"]


def test_a_forgotten_id_leaves_no_trace_and_stays_out_until_lifted(index, write_jsonl, tmp_path):
    path = write_jsonl("a.jsonl", [*FEED, {"id": SECRET, "year": 1}])
    index.ingest(path, replace=True)
    assert index.remove(SECRET, forget=True).forgotten == 1
    assert index.remove(SECRET, forget=True).commit is None
    assert index.ingest(path, replace=True, reread=True).forgotten == 2
    assert index.add(FEED).forgotten == 1
    index.compact()
    assert reference.ids(index) == ["b"] and SECRET.encode() not in index.path.read_bytes()

    merged = collodb.Index(tmp_path / "merged.duckdb")
    merged.merge(index.path)
    assert merged.add(FEED).forgotten == 1

    with pytest.raises(CollodbError, match="not forgotten 'b'"):
        index.unforget(SECRET, "b")
    index.unforget(SECRET)
    assert index.ingest(path, replace=True).added == 1
    assert index.show(SECRET)["metadata"].to_pylist() == ['{"year":1}']


def test_a_removed_row_returns_with_its_file_but_not_with_later_rows(index, write_jsonl):
    path = write_jsonl("a.jsonl", FEED)
    index.ingest(path)
    index.add([{"id": SECRET, "text": "white wine"}], replace=True)
    index.remove("b")
    assert index.ingest(path).added == 1
    assert index.show(SECRET, "b")["text"].to_pylist() == ["white wine", "table salt"]
    index.remove("b")
    index.ingest(write_jsonl("a.jsonl", [*FEED, {"id": "c", "text": "tea"}]))
    assert index.ingest(path).commit is None
    assert reference.ids(index) == ["c", SECRET]


def test_missing_ok_and_a_removal_on_a_copy(index, monkeypatch):
    index.add(FEED)
    monkeypatch.setattr(aside, "WORDS", 0)
    monkeypatch.setattr(aside, "BYTES_A_WORD", 10**9)
    before = index.path.stat().st_ino
    summary = index.remove("b", "nope", missing_ok=True)
    assert (summary.removed, summary.skipped, summary.commit) == (1, 1, 2)
    assert reference.stored(index) == reference.counts(["red wine"])
    assert index.path.stat().st_ino != before
    with pytest.raises(CollodbError, match="no document 'b'"):
        index.show("b")


@pytest.mark.parametrize("change", [lambda i: i.add("more"), lambda i: i.remove("b")])
def test_ctrl_c_after_a_commit_says_so(index, monkeypatch, change):
    index.add(FEED)
    monkeypatch.setattr(kinds, "settle", lambda *_: os.kill(os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt) as caught:
        change(index)
    assert "commit 2" in caught.value.__notes__[0]


def test_a_parquet_export_is_ingested_to_the_same_counts(index, rows, tmp_path):
    index.add(
        [*rows, {"id": "tags", "text": "a &lt;b&gt; tag\n\n", "n": [1]}, {"id": "e", "text": ""}]
    )
    index.export("parquet", output=tmp_path / "tables", relation=["texts"])
    again = collodb.Index(tmp_path / "again.duckdb")
    again.ingest(tmp_path / "tables/texts.parquet")
    assert reference.stored(again) == reference.stored(index)
    assert again.query("from texts order by 1") == index.query("from texts order by 1")
    assert index.show(rows[0]["id"])["text"].to_pylist() == [rows[0]["text"]]
