"""Several users of one file: processes, threads and engines."""

import gc
import itertools
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import reference
import sqlalchemy

import collodb

P = "select p_fisher from significance where ngram = 'stock market'"


def test_reflection_and_pandas(built):
    engine = collodb.create_engine(built.path)
    assert {"scores", "significance"} <= set(sqlalchemy.inspect(engine).get_view_names())
    view = sqlalchemy.Table("significance", sqlalchemy.MetaData(), autoload_with=engine)
    query = sqlalchemy.select(view.c.p_fisher, view.c.words).where(view.c.ngram == "stock market")
    frame = pd.read_sql(query, engine)
    assert list(frame.words[0]) == ["stock", "market"]
    assert frame.p_fisher.tolist() == built.score("stock market")["p_fisher"].to_pylist()


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
def test_udfs_outlive_any_connection(built, order):
    connections = [collodb.create_engine(built.path).connect() for _ in range(3)]
    for place in order:
        assert all(0 < c.exec_driver_sql(P).scalar() < 1e-9 for c in connections if c)
        connections[place].close()
        connections[place] = None
        gc.collect()


def test_an_open_connection_sees_new_counts(index):
    index.add("red wine")
    with collodb.create_engine(index.path).connect() as connection:
        for count in (1, 2):
            found = connection.exec_driver_sql("select freq from unigrams order by word").first()
            assert found == (count,)
            index.add("red wine")
            index.compact()
        with pytest.raises(sqlalchemy.exc.DBAPIError, match="read-only"):
            connection.exec_driver_sql("delete from _collodb.words")


def test_an_idle_notebook_blocks_nobody(index, spawn, write_jsonl):
    index.add("red wine")
    engine = collodb.create_engine(index.path)
    assert len(pd.read_sql("from documents", engine)) == 1
    paths = [write_jsonl(f"{n}.jsonl", [{"id": n, "text": "red wine"}]) for n in range(2)]
    for process in [spawn("ingest", index.path, path) for path in paths]:
        assert process.wait() == 0, process.stderr.read()
    assert len(pd.read_sql("from documents", engine)) == 3
    assert reference.stored(index)["red wine"] == (3, 3)


def test_two_ingests_create_one_index(index, spawn, write_jsonl, rows):
    paths = write_jsonl("a.jsonl", rows[:20]), write_jsonl("b.jsonl", rows[10:])
    for process in [spawn("ingest", index.path, path) for path in paths]:
        assert process.wait() == 0, process.stderr.read()
    assert reference.stored(index) == reference.counts(row["text"] for row in rows)


def test_threads_share_an_index(index, rows):
    index.add(rows[0])

    def work(row):
        index.add(row)
        with collodb.create_engine(index.path).connect() as connection:
            return connection.exec_driver_sql("select count(*) from documents").scalar()

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(work, rows[:6])) == 6
    assert reference.stored(index) == reference.counts(row["text"] for row in rows[:6])


def test_an_ingest_leaves_its_memory_limit_to_no_read(index):
    index.add("red wine", memory_limit="500MB")
    sql = "select len(list(i::varchar || repeat('a', 120))) as n from range(1000000) as t (i)"
    assert index.query(sql)["n"].to_pylist() == [1000000]
