"""The user's SQL only reads, and under a confinement it reads only the index."""

import shutil
import threading

import pytest

import collodb
from collodb import LimitError, QueryError
from collodb.storage.confinement import Confinement

ENDLESS = "select sum(hash(i)) from range(1_000_000_000_000) t(i)"
WRITES = [
    "copy (select 1) to 'kept.csv'",
    "with a as (copy (select 1) to 'kept.csv') from a",
    "with a as (delete from _collodb.documents returning 1) from a",
    "from enable_logging(storage = 'file', storage_path = 'kept.csv')",
    "from system.main.\"Enable_Profiling\"(save_location = 'log.txt')",
    "from query('from enable_logging(storage = ''file'', storage_path = ''kept.csv'')')",
    "from query('from enable' || '_logging()')",
    "from checkpoint()",
    "select 1; set threads = 1",
    "attach 'other.duckdb'",
]


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "kept.csv").write_text("word\nprecious\n")
    yield path
    assert path.read_text() == "word\nprecious\n" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("sql", WRITES)
def test_nothing_is_written(built, rows, kept, sql):
    for call in (
        lambda: built.query(sql),
        lambda: built.top(where=f"exists ({sql})"),
        lambda: built.trend("stock", by=f"(select 1 from ({sql}))"),
        lambda: built.compare(where="year = 2001", against=f"exists ({sql})"),
        lambda: built.remove(where=f"true) ; {sql}; select (1"),
    ):
        with pytest.raises(QueryError):
            call()
    assert len(built.query("from documents")) == len(rows)


def test_reading_stays(built, kept):
    for sql in ("from 'kept.csv'", "from query('from read_csv(''kept.csv'')')"):
        assert built.query(sql).to_pylist() == [{"word": "precious"}]
    for sql in ("describe documents", "summarize commits", "show tables"):
        assert built.query(sql + ";")


def test_a_confined_call_reads_no_file(built, kept):
    for sql in (
        "from 'kept.csv'",
        "from read_text('kept.csv')",
        "from glob('*')",
        f"from read_blob('{built.path}')",
        "load json",
    ):
        for call in (built.query, lambda sql: built.top(where=f"exists ({sql})")):
            with Confinement(), pytest.raises(QueryError) as refusal:
                call(sql)
            assert "precious" not in str(refusal.value)
    with Confinement(seconds=None) as guard:
        assert built.top(where="year = 2001") == built.top(where="year = 2001 ")
        assert built.query("select lpad('7', 2, '0')")[0][0].as_py() == "07"
    assert guard.commit == 1 and built.query("from 'kept.csv'")


def test_a_confined_call_can_write(built, tmp_path):
    with Confinement(seconds=None):
        assert collodb.Index(tmp_path / "fresh.duckdb").add("red wine").added == 1
        index = collodb.Index(shutil.copy(built.path, tmp_path))
        assert index.remove(where="year = 2001").removed


@pytest.mark.parametrize(
    ("limits", "sql", "message"),
    [
        ({"seconds": 0.2}, ENDLESS, "time limit of 0.2"),
        (
            {"seconds": 0.2, "rows": None},
            "from range(1e12::bigint) t(i) where hash(i) % 1e5 < 9",
            "time",
        ),
        ({"rows": 10}, "from range(10_000_000)", "10 rows"),
        ({"memory": 50 << 20}, "select list(i) from range(1_000_000_000) t(i)", "50 MiB"),
    ],
)
def test_limits(built, limits, sql, message):
    with Confinement(**{"seconds": 60} | limits), pytest.raises(LimitError, match=message):
        built.query(sql)
    with Confinement(**limits | {"seconds": 60}):
        assert len(built.query("from range(10)")) == 10


def test_another_thread_cancels(built):
    with Confinement(seconds=60) as guard, pytest.raises(LimitError, match="cancelled"):
        threading.Timer(0.2, guard.cancel).start()
        built.query(ENDLESS)
