"""Who waits for whom, and what survives forks, copies and kills."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pytest

import collodb
from collodb import LockError
from collodb.storage import access
from collodb.storage.session import Session


@pytest.fixture
def index(built, tmp_path):
    return collodb.Index(shutil.copy(built.path, tmp_path / "index.duckdb"))


def documents(index):
    return index.query("select count(*) from documents")[0][0].as_py()


def files(index):
    return sorted(path.name for path in index.path.parent.iterdir())


@contextmanager
def running(script, *arguments, **options):
    """Another process, from the moment it prints a line. It ends when its stdin does."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes | options) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


PLAIN = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == 'r'); "
WAIT = "print(flush=True); sys.stdin.read()"


def test_a_reserved_index_can_be_read_but_not_written(index, rows):
    with Session(index.path, 1) as session, session.reserved():
        for file in list(index.path.parent.iterdir()):
            file.read_bytes()  # which drops any lock that belongs to the process
        assert documents(index) == len(rows)
        with pytest.raises(LockError, match=f"PID {os.getpid()}"):
            collodb.Index(index.path, wait=0.05).add("red wine")
        plain = subprocess.run([sys.executable, "-c", PLAIN, index.path, "w"], capture_output=True)
        assert b"Could not set lock" in plain.stderr
    assert files(index) == ["index.duckdb"]


def test_copying_the_files_in_a_write_lets_nobody_in(index, spawn, tmp_path_factory):
    with Session(index.path, 1) as session, session.writing():
        session.execute("create table mine as select 1 as x")
        shutil.copytree(index.path.parent, tmp_path_factory.mktemp("copy"), dirs_exist_ok=True)
        others = [spawn(verb, index.path, "--wait", 0.1) for verb in ("compact", "top")]
        for other in others:
            assert f"PID {os.getpid()}" in other.stderr.read() and other.wait() == 1
    assert index.query("from mine")


def _add_in_child(path):
    return collodb.Index(path, wait=20).add({"id": "child", "text": "table salt"}).added


def test_a_forked_child_writes(index, rows):
    with index:
        index.add({"id": "first", "text": "red wine"})
        index.top()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(_add_in_child, [index.path]).get(60) == 1
        assert documents(index) == len(rows) + 2
        index.add({"id": "second", "text": "white wine"})
    assert documents(index) == len(rows) + 3 and not index.check()


def test_a_child_forked_in_a_write_keeps_no_lock(index):
    with Session(index.path, 1) as session, session.writing():
        pool = multiprocessing.get_context("fork").Pool(1)
        pool.apply(os.getpid)
    with pool:
        assert collodb.Index(index.path, wait=0).add("red wine").added == 1


def test_a_block_holds_nothing_between_calls(index, rows):
    with index:
        assert documents(index) == len(rows)
        before = index.path.stat()
        change = "c.execute('create table mine as select 7 as x'); c.close()"
        subprocess.run([sys.executable, "-c", PLAIN + change, index.path, "w"], check=True)
        os.utime(index.path, ns=(before.st_atime_ns, before.st_mtime_ns))  # as on a coarse clock
        assert index.query("from mine").to_pylist() == [{"x": 7}]
    duckdb.connect(index.path).close()


def test_a_slow_reader_stalls_nobody(index, rows, monkeypatch):
    monkeypatch.setattr(access, "PATIENCE", 0.05)
    index.path.chmod(0o640)
    with Session(index.path, 1) as slow, slow.reading(), slow.limited(memory_limit="77MiB"):
        limit = index.query("select current_setting('memory_limit')")[0][0].as_py()
        assert not limit.startswith("77")
        assert collodb.Index(index.path, wait=5).add("red wine").added == 1
        assert documents(index) == len(rows) + 1
        assert len(slow.execute("from documents")) == len(rows)
    assert index.path.stat().st_mode & 0o777 == 0o640 and files(index) == ["index.duckdb"]
    assert not index.check()


def test_busy_readers_and_a_busy_writer_take_turns(index, monkeypatch):
    monkeypatch.setattr(access, "COPY_RATE", 1e-9)  # so that the writer must wait its turn
    done, seen = threading.Event(), set()

    def read():
        while not done.is_set():
            with Session(index.path, 10) as session, session.reading():
                query = "select count(*) from duckdb_tables() where schema_name = 'main'"
                tables = session.execute(query)[0][0].as_py()
                time.sleep(0.02)
                assert session.execute(query)[0][0].as_py() == tables
                seen.add(tables)

    with index, ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            with Session(index.path, 10) as session:
                for number in range(12):
                    with session.writing():
                        session.execute(f"create table t{number} (x int)")
                        time.sleep(0.1)
        finally:
            done.set()
        for reader in readers:
            reader.result()
    assert len(seen - {0, 12}) >= 2


def test_a_plain_client_delays_writers_only(index, rows):
    with running(PLAIN + WAIT, index.path, "r") as plain, ThreadPoolExecutor() as pool:
        writer = pool.submit(collodb.Index(index.path, wait=1.5).add, "red wine")
        while not writer.done():
            assert documents(collodb.Index(index.path, wait=1)) == len(rows)
        with pytest.raises(LockError, match=f"PID {plain.pid}"):
            writer.result()


KILLED = """
import pathlib, sys
from collodb.storage.session import Session
with Session(path := pathlib.Path(sys.argv[1]), 1) as session, session.holding(write=True):
    with session.writing():
        session.execute("create table mine as select 7 as x")
    for litter in ("draft", "draft.wal", "compact", "0" * 32 + ".tmp"):
        path.with_name(f".{path.name}.{litter}").touch()
    print(flush=True); sys.stdin.read()
"""


def test_the_next_reader_clears_up_after_a_kill(index, spawn, tmp_path_factory):
    spill = tmp_path_factory.mktemp("spill")
    variables = os.environ | {"TMPDIR": str(spill)}
    with running(KILLED, index.path, env=variables):
        pass
    assert "index.duckdb.wal" in files(index) and len(files(index)) == 8 and any(spill.iterdir())
    copy = collodb.Index(tmp_path_factory.mktemp("copy") / "copy.duckdb")
    index.backup(copy.path)
    assert files(copy) == ["copy.duckdb"] and copy.query("from mine")
    with Session(index.path, 1, untouched=True) as session, session.reading():
        assert session.execute("from mine") and len(files(index)) == 8
    reader = spawn("query", index.path, "from mine", env=variables)
    assert "7" in reader.stdout.read() and reader.wait() == 0
    assert files(index) == ["index.duckdb"] and not any(spill.iterdir())


@pytest.mark.parametrize("aside", [False, True])
def test_a_commit_is_reported_only_if_it_is_stored(index, aside):
    told = []
    with Session(index.path, 1) as session:
        with pytest.raises(ZeroDivisionError), session.writing(aside):
            session.on_commit(lambda: told.append("failed"))
            session.execute("create table failed (x int)")
            raise ZeroDivisionError
        with pytest.raises(KeyboardInterrupt), session.writing(aside):
            session.execute("create table mine as select 7 as x")
            session.on_commit(lambda: os.kill(os.getpid(), 2))
            session.on_commit(lambda: told.append("stored"))
            if aside:
                assert documents(collodb.Index(index.path, wait=0))
    assert told == ["stored"] and index.query("from mine") and files(index) == ["index.duckdb"]
    assert not index.query("from duckdb_tables() where table_name = 'failed'")
