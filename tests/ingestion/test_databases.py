import os
import shutil
import socket
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
import reference
import sqlalchemy as sa

from collodb import SourceError

PASSWORD = "s3cret-w0rd"
QUERY = "select id, body, changed from articles where body not like '%:spam%';"


@pytest.fixture(scope="module")
def postgres():
    """The URL of a server of our own, on loopback."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not (initdb and find_spec("psycopg")):
        (pytest.fail if os.environ.get("COLLODB_TEST_ALL") else pytest.skip)("no PostgreSQL")
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)

        def run(program, *words):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *words]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-N", "-U", "reader", "-A", "password", "--pwfile", "password", "-E", "utf8")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k ''", "start")
        try:
            yield f"postgresql+psycopg://reader:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        found = f"sqlite:///{tmp_path}/s.db"
    else:
        found = request.getfixturevalue("postgres")
    change(
        found,
        "drop table if exists articles",
        "create table articles (id integer, body text, changed timestamp)",
        "insert into articles values (1, 'red wine', '2024-01-01 10:00:00'), "
        "(2, 'table salt', '2024-01-02 10:00:00'), (3, 'dry wine', '2024-01-03 10:00:00')",
    )
    return found


def change(url, *statements):
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def done(summary):
    return summary.added, summary.replaced, summary.skipped, summary.removed


def test_sync_follows_a_table_and_an_edited_query(index, url, monkeypatch):
    monkeypatch.setenv("COLLODB_FROM", url)
    assert done(index.ingest(sql=QUERY)) == (3, 0, 0, 0)
    change(
        url, "delete from articles where id = 2", "update articles set body = 'tea' where id = 1"
    )
    assert done(index.ingest(sql=QUERY, sync=True)) == (0, 1, 1, 1)
    assert index.ingest(sql=QUERY, sync=True).commit is None
    index.ingest(sql="select id + 10 as id, body from articles", sync=True)
    index.ingest(sql="select * from articles", sync=True)
    change(url, "delete from articles where id = 3")
    index.ingest(sql="select * from articles", sync=True)
    assert reference.ids(index) == ["1", "11", "13"]
    change(url, "delete from articles")
    with pytest.raises(SourceError, match="holds no documents"):
        index.ingest(sql="select * from articles", sync=True, yes=True)
    assert PASSWORD.encode() not in index.path.read_bytes()


def test_a_cursor_fetches_changes_and_ties(index, url):
    options = {"from_": url, "sql": QUERY, "cursor": "changed"}
    index.ingest(**options)
    change(
        url,
        "insert into articles values (4, 'a tie', '2024-01-03 10:00:00')",
        "update articles set body = 'white wine', changed = '2024-02-01 09:00:00' where id = 1",
    )
    assert done(index.ingest(**options)) == (1, 1, 1, 0)
    idle = index.ingest(**options)
    assert (done(idle), idle.commit) == ((0, 0, 1, 0), None)
    change(url, "delete from articles where id = 2")
    assert done(index.ingest(**options, sync=True)) == (0, 0, 1, 1)
    assert reference.stored(index) == reference.counts(["white wine", "dry wine", "a tie"])


def test_a_watch_polls_a_database(index, tmp_path):
    url, passes = f"sqlite:///{tmp_path}/s.db", []
    change(url, "create table t (id, text)", "insert into t values (1, 'red wine')")

    def heed(summary):
        passes.append(done(summary))
        change(url, "update t set text = 'white wine'")
        return len(passes) == 2

    index.ingest(from_=url, sql="select * from t", watch=heed, commit_every=0.01)
    assert passes == [(1, 0, 0, 0), (0, 1, 0, 0)]


def test_no_failure_shows_the_password(index, postgres, cli):
    for url, sql in ((postgres, "select nonsense"), (postgres.replace("reader", "nobody"), QUERY)):
        result = cli("ingest", index.path, "--from", url, "--sql", sql, code=1)
        assert "127.0.0.1" in result.output and PASSWORD not in result.output
