"""Copies of an index."""

import shutil
import time

import duckdb
import pytest

import collodb
from collodb import UsageError
from collodb.storage import backup
from collodb.storage.session import Session


@pytest.fixture
def index(built, tmp_path):
    return collodb.Index(shutil.copy(built.path, tmp_path / "index.duckdb"))


def test_backup_and_restore(index, rows, cli, tmp_path):
    copy = collodb.Index(tmp_path / "copy.duckdb")
    index.path.chmod(0o640)
    assert "commit 1" in cli("backup", index.path, copy.path).stderr
    assert copy.path.stat().st_mode & 0o777 == 0o640
    index.add("red wine")
    with duckdb.connect(copy.path, read_only=True) as dashboard:
        with Session(index.path, 0) as ingest, ingest.reserved():
            assert index.backup(copy.path).commit == 2
        assert dashboard.sql("select count(*) from documents").fetchall() == [(len(rows),)]
    index.remove(where="true")
    copy.backup(index.path)
    assert len(index.query("from documents")) == len(rows) + 1 and not index.check()
    assert sorted(p.name for p in tmp_path.iterdir()) == ["copy.duckdb", "index.duckdb"]


def test_a_backup_replaces_nothing_else(index, tmp_path):
    (tmp_path / "notes.txt").write_text("precious")
    collodb.Index(tmp_path / "other.duckdb").add("tea")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for target in (*before, tmp_path, tmp_path / "missing/copy.duckdb"):
        with pytest.raises(UsageError):
            index.backup(target)
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_file_that_a_client_holds_is_replaced_only_if_it_is_a_copy(index, tmp_path):
    mine, copy = tmp_path / "mine.duckdb", tmp_path / "copy.duckdb"
    index.backup(copy)
    index.add("red wine")
    with duckdb.connect(mine) as client, duckdb.connect(copy):
        client.execute("create table precious as select 7; checkpoint")
        with pytest.raises(UsageError, match="is no copy"):
            index.backup(mine)
        assert index.backup(copy).commit == 2
    assert duckdb.connect(mine).sql("from precious").fetchall() == [(7,)]
    assert len(collodb.Index(copy).query("from commits")) == 2


def test_a_publisher_is_bounded_and_ends_current(index, tmp_path, monkeypatch):
    monkeypatch.setattr(backup, "INTERVAL", 600)
    copy = collodb.Index(tmp_path / "copy.duckdb")
    with backup.Publisher(index.path, copy.path, 60) as publisher:
        publisher.notify()
        deadline = time.monotonic() + 30
        while not copy.path.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        for text in ("red wine", "table salt"):
            index.add(text)
            publisher.notify()
        assert len(copy.query("from commits")) == 1
    assert len(copy.query("from commits")) == 3
