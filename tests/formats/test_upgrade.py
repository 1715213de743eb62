"""From format 1, with the file that 1.0.0 made and what its users may have added to it."""

import gzip
import json
import os
import resource
from pathlib import Path

import duckdb
import pytest
import reference

import collodb
from collodb.ingestion import upgrade
from collodb.storage import older, schema

HERE = Path(__file__).parent
ROWS = json.loads((HERE / "documents.json").read_text())

OWN = """
create schema mine;
create sequence mine.serial start 7;
create table z (id int primary key default nextval('mine.serial'), twice int as (id * 2));
insert into z default values;
create table a (id int references z (id));
insert into a values (7);
create table tree (id int primary key, parent int references tree (id));
insert into tree values (2, null);
insert into tree values (1, 2);
create macro next_one(x) as x + 1;
create view mine.words as select word, next_one(freq) as more from unigrams;
comment on table z is 'mine';
comment on column mine.words.more is 'mine too';
create table texts as select 'not those of collodb' as text;
create macro lookup(x) as table select x;
"""


@pytest.fixture
def old(index, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("temporary")))
    index.path.write_bytes(gzip.decompress((HERE / "0001.duckdb.gz").read_bytes()))
    return index


def plain(index, sql):
    with duckdb.connect(index.path) as connection:
        return connection.execute(sql).fetchall()


def test_reading_leaves_it_alone_and_recounts_once(old, tmp_path, monkeypatch):
    before, calls, convert = old.path.read_bytes(), [], upgrade.convert
    monkeypatch.setattr(upgrade, "convert", lambda *given: calls.append(convert(*given)))
    assert old.top() and len(old.query("from documents", where="year = 2002")) == 2
    with collodb.create_engine(old.path).connect() as connection:
        assert connection.exec_driver_sql("select count(*) from documents").scalar() == len(ROWS)
    assert collodb.Index(tmp_path / "merged.duckdb").merge(old.path).added == len(ROWS)
    old.backup(tmp_path / "copy.duckdb")
    assert old.path.read_bytes() == before == (tmp_path / "copy.duckdb").read_bytes()
    assert len(calls) == 1

    plain(old, "create table later as select 1")
    assert old.query("from later") and len(list(older.folder(old.path).glob("*.duckdb"))) == 1
    old.remove("d2")
    assert plain(old, "from _collodb.alembic_version") == [(schema.revisions()[-1],)]
    assert not older.folder(old.path).exists()


def test_what_the_user_added_survives(old):
    plain(old, OWN)
    history = "from commits, (select doc_id, source, metadata, commit from documents) order by all"
    before = plain(old, history), plain(old, "from _collodb.removals")
    steps = []
    old.upgrade(progress=lambda done, total: steps.append((done, total)))
    assert (plain(old, history), plain(old, "from _collodb.removals")) == before
    assert steps[-1] == (len(ROWS), len(ROWS))
    old.rebuild(max_n=2)
    old.compact()
    assert plain(old, "from z, a, tree order by tree.id")[0] == (7, 14, 7, 1, 2)
    assert plain(old, "select nextval('mine.serial')") == [(8,)]
    assert old.query("from a, z, mine.words where word = 'wine'", where="true")
    assert not old.query("from mine.words", where="false")
    comments = "select comment from duckdb_{}() where comment like 'mine%'"
    assert plain(old, comments.format("tables")) and plain(old, comments.format("columns"))
    assert plain(old, "from texts, lookup(3)") == [("not those of collodb", 3)]
    assert old.score("red wine") and not old.check()


def test_every_new_public_name_gives_way(old, built):
    names = """
        select table_name from information_schema.tables where table_schema = 'main'
        union select function_name from duckdb_functions()
        where schema_name = 'main' and not internal
    """
    new = set(built.query(names).column(0).to_pylist()) - {name for (name,) in plain(old, names)}
    revision = (schema.VERSIONS / "0002.py").read_text()
    assert new and all(f"'{name}'" in revision for name in new)


@pytest.mark.parametrize(("keep", "count"), [(False, None), (True, (1, 1))])
def test_markup_in_rows(old, keep, count):
    doc = "(select doc from _collodb.documents where doc_id = 'd2')"
    change = "set text = 'Salt<br>marsh. ' || text"
    plain(old, f"update _collodb.sentences {change} where sentence = 0 and doc = {doc}")
    old.upgrade(keep_markup=keep)
    assert reference.stored(old).get("br") == count


def test_a_full_disk_changes_nothing(old, spawn):
    before = old.path.read_bytes()
    process = spawn(
        "upgrade",
        old.path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
    )
    message = process.stderr.read()
    assert process.wait() == 1 and "File too large" in message and "Traceback" not in message
    assert old.path.read_bytes() == before and os.listdir(old.path.parent) == [old.path.name]  # noqa: PTH208
