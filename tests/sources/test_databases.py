import sqlite3
import traceback
from contextlib import closing

import pytest

from collodb.errors import CollodbError, SourceError
from collodb.sources.batch import ReadOptions
from collodb.sources.databases import Query


@pytest.fixture
def url(tmp_path):
    run(tmp_path, "create table t (id, text, at); insert into t values (1, 'a', 5), (2, 'b', 7)")
    return f"sqlite:///{tmp_path}/s.db"


def run(folder, script):
    with closing(sqlite3.connect(folder / "s.db")) as connection:
        connection.executescript(script)


def test_query_is_run_as_written(url, gather):
    query = Query(url, "select *, ':x 5%' as note from t; ")
    got = gather(query.read(ReadOptions()))
    assert (got.ids, got.texts, got.metadata[0]) == (
        ["1", "2"],
        ["a", "b"],
        {"at": 5, "note": ":x 5%"},
    )
    assert list(query.ids("id")) == [["1", "2"]]
    assert gather(Query(url, "select * from t where 0").read(ReadOptions())).batches == []


def test_a_query_cannot_change_the_database(url, gather):
    with pytest.raises(SourceError, match="readonly"):
        gather(Query(url, "drop table t").read(ReadOptions()))


def test_cursor_keeps_ties_and_nulls(url, gather, tmp_path):
    query = Query(url, "select * from t -- all", cursor="at")
    first, second = query.read(ReadOptions(batch_size=1))
    run(tmp_path, "insert into t values (3, 'c', 10), (4, 'd', 7), (5, 'e', null)")
    assert gather(query.read(ReadOptions(), second.bookmark.state)).ids == ["5", "2", "4", "3"]
    # The first batch was read along with the second, but must not vouch for it.
    assert "1" in gather(query.read(ReadOptions(), first.bookmark.state)).ids


def test_missing_file_is_not_made(tmp_path):
    with pytest.raises(SourceError, match="no database file"):
        Query(f"sqlite:///{tmp_path}/typo.db", "select 1")


@pytest.mark.parametrize(
    "address",
    [
        "nodriver://me:hunter2@localhost/db",
        "nodriver://localhost/db?password=hunter2",
        "nodriver:///?odbc_connect=UID%3Dme%3BPWD%3Dhunter2",
        "nodriver://me:a@hunter2@localhost/db",
        "nodriver://me:hunter2",
        "me:hunter2@localhost",
        "sqlite://me:hunter2@/:memory:?password=hunter2",
        "sqlite://?timeout=hunter2&password=hunter2",
    ],
)
def test_no_password_shows(address):
    with pytest.raises(CollodbError) as caught:
        list(Query(address, "select * from absent").read(ReadOptions()))
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))
