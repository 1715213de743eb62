import queue
import shutil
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


def test_a_watch_takes_corrections_and_ends_at_a_fault_that_lasts(index, write_jsonl, monkeypatch):
    monkeypatch.setattr(watch, "GRACE", 0.05)
    path = write_jsonl("a.jsonl", feed(1))
    lines = ['{"id": "1", "text": "corrected"}\n', "{oops\n"]

    def heed(_):
        with path.open("a") as file:
            file.write(lines.pop(0))

    with pytest.raises(SourceError, match=r"(?s)line 3.*Committed so far: 1 added, 1 replaced"):
        index.ingest(path, watch=heed, commit_every=0.01)
    assert reference.stored(index) == reference.counts(["corrected"])


def test_sync_keeps_the_empty_document_of_a_row_without_text(index, write_jsonl):
    index.ingest(write_jsonl("a.jsonl", [*feed(1, 2), {"id": "bare"}]))
    path = write_jsonl("a.jsonl", [*feed(1), {"id": "2"}, {"id": "bare"}])
    index.ingest(path, sync=True)
    assert reference.ids(index) == ["1", "bare"]


def test_a_dangling_link_is_no_deletion(index, tmp_path):
    for name in ("docs/a.txt", "docs/b.txt", "share/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "docs/share").symlink_to("../share")
    index.ingest(tmp_path / "docs")
    (tmp_path / "share").rename(tmp_path / "away")
    assert index.ingest(tmp_path / "docs", sync=True).removed == 0


def test_a_file_that_comes_back_is_read_again(index, write_jsonl):
    write_jsonl("f/a.jsonl", feed(1, 2))
    path = write_jsonl("f/b.jsonl", feed(3))
    index.ingest(path.parent)
    path.unlink()
    assert index.ingest(path.parent, sync=True).removed == 1
    assert index.ingest(write_jsonl("f/b.jsonl", feed(3)).parent, sync=True).added == 1


def test_sync_notices_an_edit_that_a_plain_ingest_has_read(index, write_jsonl):
    index.ingest(write_jsonl("a.jsonl", feed(1, 2, 3)))
    index.ingest(path := write_jsonl("a.jsonl", feed(1, 3)))
    assert index.ingest(path, sync=True).removed == 1


def test_sync_from_python_keeps_to_its_prefix(index, write_jsonl):
    index.ingest(write_jsonl("a.jsonl", feed(9)))
    index.add(feed(1, 2, 3), id_prefix="a/")
    index.add(feed(1), id_prefix="b/")
    assert index.add(feed(1, 2), id_prefix="a/", sync=True).removed == 1
    with pytest.raises(SourceError):
        index.add([], sync=True)
    assert reference.ids(index) == ["9", "a/1", "a/2", "b/1"]


def test_an_upload_is_replaced_by_name_and_never_synced_away(index, tmp_path):
    for folder, text in (("up1", "red wine"), ("up2", "white wine"), ("own", "tea")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(text)
        index.ingest(tmp_path / folder, uploaded=folder != "own")
        if folder == "up2":
            shutil.rmtree(tmp_path / "up1")
            shutil.rmtree(tmp_path / "up2")
    assert index.ingest(tmp_path, sync=True).removed == 0
    assert index.show("a.txt")["text"].to_pylist() == ["white wine"]
