import queue
import threading

import pytest
import reference

from collodb import ConflictError, SourceError
from collodb.ingestion import watch


def feed(*numbers):
    return [{"id": str(number), "text": f"story {number}"} for number in numbers]


def test_a_rotated_feed_loses_only_what_has_gone(index, write_jsonl, tmp_path):
    index.ingest(write_jsonl("feeds/feed.jsonl", feed(1, 2, 3, 4)).parent)
    index.add(feed(9))
    write_jsonl("feeds/feed.jsonl.1", feed(2, 3, 4))
    write_jsonl("feeds/feed.jsonl", feed(5))
    summary = index.ingest(tmp_path / "feeds", sync=True)
    assert (summary.added, summary.skipped, summary.removed) == (1, 3, 1)
    assert reference.stored(index) == reference.counts(r["text"] for r in feed(2, 3, 4, 5, 9))
    assert (
        index.query("from documents where doc_id = '2'")["source"][0].as_py()
        == "feeds/feed.jsonl.1"
    )


def test_a_row_stays_while_another_file_holds_it(index, write_jsonl):
    a, b = write_jsonl("a.jsonl", feed(1, 2, 3)), write_jsonl("b.jsonl", feed(3, 4, 5))
    index.ingest(a)
    index.ingest(b)
    assert index.ingest(write_jsonl("a.jsonl", feed(1, 2)), sync=True).removed == 0
    assert index.ingest(write_jsonl("b.jsonl", feed(4, 5)), sync=True).removed == 1
    assert reference.ids(index) == ["1", "2", "4", "5"]


def test_a_malformed_row_removes_nothing(index, write_jsonl):
    path = write_jsonl("a.jsonl", feed(1, 2, 3))
    index.ingest(path)
    path.write_text(path.read_text().replace('"story 2"}', '"story'))
    with pytest.raises(SourceError, match="line 2"):
        index.ingest(path, sync=True)
    assert index.ingest(path, sync=True, skip_bad=True).removed == 0
    assert reference.ids(index) == ["1", "2", "3"]


def test_removing_most_of_a_source_needs_yes(index, write_jsonl):
    index.ingest(write_jsonl("a.jsonl", feed(1, 2, 3)))
    path = write_jsonl("a.jsonl", feed(1, 7, 8, 9))
    with pytest.raises(ConflictError, match=r"2 of the 3.*--yes"):
        index.ingest(path, sync=True)
    assert reference.ids(index) == ["1", "2", "3"]
    assert index.ingest(path, sync=True, yes=True).removed == 2


def test_a_missing_or_empty_source_is_an_error(index, write_jsonl):
    path = write_jsonl("feeds/a.jsonl", feed(1))
    index.ingest(path)
    for spoil in (lambda: path.write_text(""), path.unlink, path.parent.rmdir):
        spoil()
        for named in (path, path.parent):
            with pytest.raises(SourceError):
                index.ingest(named, sync=True, yes=True)
    assert reference.ids(index) == ["1"]


def test_a_renamed_file_survives_dedupe(index, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"text {name}")
    index.ingest(tmp_path)
    (tmp_path / "a.txt").rename(tmp_path / "z.txt")
    index.ingest(tmp_path, sync=True, dedupe=True)
    assert reference.ids(index) == ["b.txt", "c.txt", "z.txt"]


def test_watch_follows_appends_and_waits_out_half_a_line(index, write_jsonl, monkeypatch):
    monkeypatch.setattr(watch, "INTERVAL", 0.02)
    path, passes = write_jsonl("feeds/a.jsonl", feed(1)), queue.Queue()

    def heed(summary):
        passes.put(summary.added)
        return "4" in reference.ids(index)

    thread = threading.Thread(target=index.ingest, args=[path.parent], kwargs={"watch": heed})
    thread.daemon = True
    thread.start()
    assert passes.get(timeout=30) == 1
    with path.open("a", buffering=1) as file:
        file.write('{"id": "2", "text": "b"}\n{"id": "3", "te')
        file.flush()
        assert passes.get(timeout=30) == 1
        file.write('xt": "c"}\n')
        assert passes.get(timeout=30) == 1
    write_jsonl("feeds/b.jsonl", feed(4))
    thread.join(30)
    assert not thread.is_alive() and reference.ids(index) == ["1", "2", "3", "4"]
