"""Kills and full disks. Each kill comes at a point that the work is known to have reached."""

import gzip
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import reference

import collodb

# Stop for good after the first call of a function, say so, and wait to be killed.
WORK = """
import pkgutil, sys, time, collodb
owner, name = sys.argv[2].rsplit(".", 1)
owner = pkgutil.resolve_name(owner)
original = getattr(owner, name)
def stop(*arguments, **options):
    original(*arguments, **options)
    print("under way", flush=True)
    time.sleep(600)
setattr(owner, name, stop)
index = collodb.Index(sys.argv[1])
exec(sys.argv[3])
"""

REPLACE = "index.add([{'id': 'd1', 'text': 'table salt', 'shelf': 4}], replace=True)"
REMOVE = "index.remove(where='year = 2001')"
APPLIED, FOLDED = "collodb.derived.kinds.describe", "collodb.storage.session.Session._call_back"
READY = "collodb.storage.drafts.keep_access"


def interrupt(index, after, work, how=signal.SIGKILL, meanwhile=None):
    command = [sys.executable, "-c", WORK, index.path, after, work]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            assert process.stdout.readline() == "under way\n", process.stderr.read()
            if meanwhile:
                meanwhile()
            process.send_signal(how)
            assert process.wait(30) == -how
        finally:
            process.kill()


def state(index):
    return reference.stored(index), index.query("from documents order by all"), index.fields()


def is_tidy(index):
    return list(index.path.parent.iterdir()) == [index.path]


@pytest.fixture
def index(built, tmp_path):
    return collodb.Index(shutil.copy(built.path, tmp_path / "index.duckdb"), wait=5)


@pytest.mark.parametrize(
    ("after", "work", "how", "is_readable"),
    [
        (APPLIED, REPLACE, signal.SIGKILL, False),
        (APPLIED, REMOVE, signal.SIGINT, False),
        (APPLIED, "index.rebuild(max_n=2)", signal.SIGKILL, True),
        (READY, "index.rebuild(max_n=2)", signal.SIGINT, True),
        ("collodb.storage.copying._copy_rows", "index.compact()", signal.SIGKILL, True),
    ],
)
def test_interrupted_work_leaves_no_trace(index, built, after, work, how, is_readable):
    def read():
        assert not is_tidy(index)
        assert not is_readable or state(index) == state(built)

    interrupt(index, after, work, how, read)
    assert state(index) == state(built) and not index.check() and is_tidy(index)


def test_a_commit_in_the_log_is_kept(index, rows):
    interrupt(index, FOLDED, REMOVE)
    assert Path(f"{index.path}.wal").stat().st_size
    kept = [row["text"] for row in rows if row["year"] != 2001]
    assert reference.stored(index) == reference.counts(kept) and not index.check()
    assert is_tidy(index)


def test_a_killed_creation_or_upgrade(tmp_path):
    index = collodb.Index(tmp_path / "index.duckdb")
    interrupt(index, "collodb.storage.schema.install", "index.add('tea')")
    assert not index.path.exists() and not is_tidy(index)
    old = gzip.decompress((Path(__file__).parents[1] / "formats/0001.duckdb.gz").read_bytes())
    index.path.write_bytes(old)
    interrupt(index, APPLIED, "index.upgrade()")
    assert index.path.read_bytes() == old
    index.upgrade()
    assert not index.check() and is_tidy(index)


def test_a_full_disk(tmp_path, spawn, write_jsonl):
    index = collodb.Index(tmp_path / "index.duckdb")
    index.add("red wine")
    rng = random.Random(0)
    texts = [" ".join(f"w{rng.randrange(10**6)}" for _ in range(1000)) for _ in range(100)]
    path = write_jsonl("a.jsonl", [{"text": text} for text in texts])

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    for verb, *words in (["ingest", path], ["compact"], ["backup", tmp_path / "copy.duckdb"]):
        process = spawn(verb, index.path, *words, preexec_fn=cap)
        message = process.stderr.read()
        assert process.wait() == 1 and "File too large" in message and "Traceback" not in message
        assert reference.stored(index) == reference.counts(["red wine"])
    assert sorted(tmp_path.iterdir()) == [path, index.path]
    assert index.ingest(path).added == 100 and not index.check()
