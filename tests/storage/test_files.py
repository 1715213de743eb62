"""The file itself: its format, what may open it, and what is left in it."""

import os

import duckdb
import pytest
import reference

import collodb
from collodb import StorageError
from collodb.storage import schema

VIEWS = ["documents", "unigrams", "ngrams", "scores", "collocations", "stopwords", "commits"]


def tamper(index, sql):
    with duckdb.connect(index.path) as plain:
        plain.execute(sql)


def test_plain_duckdb_reads_the_views(built, rows):
    with duckdb.connect(built.path, read_only=True) as plain:
        for view in VIEWS:
            assert plain.sql(f"from {view}").fetchall(), view
        assert plain.sql("select count(*) from documents").fetchall() == [(len(rows),)]
        assert not plain.sql(
            "select table_name, column_name from duckdb_columns() "
            "where schema_name = 'main' and not internal and comment is null"
        ).fetchall()


@pytest.mark.parametrize("kind", ["newer", "foreign", "text", "empty"])
def test_other_files_are_refused_untouched(index, kind):
    if kind == "newer":
        index.add("red wine")
        tamper(index, "update _collodb.alembic_version set version_num = '9999'")
    elif kind == "foreign":
        tamper(index, "create table documents as select 1")
    else:
        index.path.write_text("a,b\n1,2\n" * 5000 * (kind == "text"))
    before = index.path.read_bytes()
    message = {"newer": "newer collodb", "foreign": "no collodb index"}.get(kind, "not a database")
    engine = collodb.create_engine(index.path)
    for call in (index.top, lambda: index.add("tea"), index.compact, engine.connect):
        with pytest.raises(StorageError, match=message):
            call()
    assert index.path.read_bytes() == before


def test_only_ingest_creates_a_file(index, tmp_path):
    for call in (index.top, index.info, index.compact, index.rebuild, lambda: index.remove("a")):
        with pytest.raises(StorageError, match="no index"):
            call()
    with pytest.raises(collodb.SourceError):
        index.ingest(tmp_path / "missing.txt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["it's a.b-c.duckdb", "main.duckdb", "collodb.db", "temp", "é"])
def test_any_file_name(tmp_path, name):
    index = collodb.Index(tmp_path / name)
    index.add(["red wine"] * 3)
    assert index.top(where="true")["ngram"].to_pylist() == ["red wine"]


def test_alembic_makes_the_same_tables_as_a_new_index(built):
    tables = "select table_name, sql from duckdb_tables() where table_name != 'alembic_version'"
    with duckdb.connect() as replayed, duckdb.connect(built.path, read_only=True) as made:
        replayed.execute("create schema _collodb")
        schema.upgrade(replayed)
        assert sorted(replayed.sql(tables).fetchall()) == sorted(made.sql(tables).fetchall())


def test_another_releases_views_give_way(index):
    index.add("red wine")
    tamper(index, "update _collodb.settings set definitions = 'old'; drop view unigrams")
    before = index.path.read_bytes()
    assert reference.stored(index) == reference.counts(["red wine"])
    with collodb.create_engine(index.path).connect() as connection:
        assert connection.exec_driver_sql("select count(*) from unigrams").scalar() == 2
    assert len(index.query("from unigrams", where="true")) == 2
    assert index.path.read_bytes() == before
    index.add("tea")
    tamper(index, "from unigrams")


@pytest.mark.parametrize("options", [{}, {"normalize": "stem", "language": "en"}])
def test_compact_erases_what_was_removed(index, rows, options):
    index.add([*rows, {"id": "x", "text": "zyxwvuts " * 5, "who": "aaqqzzkk"}], **options)
    index.add({"id": "y", "text": "zyxwvut market"})
    index.add({"id": "y", "text": "market"}, replace=True)
    tamper(index, "create table mine as select 1 as x; create view my_words as from unigrams")
    index.path.chmod(0o640)
    owner = (os.getuid() or 4242, os.getgid() or 4243)  # only root can give a file away
    os.chown(index.path, *owner)
    index.remove("x")
    counts = reference.stored(index)
    assert b"zyxwvu" in index.path.read_bytes()
    index.compact()
    assert b"zyxwvu" not in index.path.read_bytes() and b"aaqqzz" not in index.path.read_bytes()
    assert not index.query("from _collodb.sentences where 'zyxwvu' in text")
    assert reference.stored(index) == counts and index.query("from mine, my_words")
    status = index.path.stat()
    assert (status.st_mode & 0o777, status.st_uid, status.st_gid) == (0o640, *owner)
    assert [path.name for path in index.path.parent.iterdir()] == [index.path.name]
    index.add("new words")
    assert not index.check()


def test_a_phrase_in_a_stop_list(index, tmp_path):
    index.add("Special effects. Special offers. Red wine. " * 3 + "It is all here.")
    (path := tmp_path / "stop.txt").write_text("Special  Offers # boilerplate\ntea, wine\n")
    assert index.top(extra_stopwords=path)["ngram"].to_pylist() == ["special effects"]
    assert len(index.top()) == 3
    index.stopwords(add=path)
    assert index.top()["ngram"].to_pylist() == ["special effects"]
    index.stopwords(reset=True)
    assert len(index.top()) == 3


def test_check_finds_and_rebuild_mends(index, rows, cli):
    index.add(rows)
    tamper(index, "update _collodb.base set doc_freq = 99 where rowid = 5")
    assert "the counts of this word" in cli("check", index.path, code=1).stderr
    index.rebuild(max_n=5)
    cli("check", index.path)
    assert reference.stored(index) == reference.counts((row["text"] for row in rows), 5)
    assert index.add(rows).skipped == len(rows)
