import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sqlalchemy

from collodb.errors import SourceError, UsageError
from collodb.sources.batch import ReadOptions, Token
from collodb.sources.objects import read_objects

COLUMNS = {"id": [7, 8], "text": ["a", None], "day": [datetime.date(2024, 1, 2), None]}
TOKENS = [[Token("New York"), Token("sleeps")]]


@pytest.fixture
def add(gather):
    return lambda documents, **options: gather(read_objects(documents, ReadOptions(**options)))


@pytest.mark.parametrize(
    ("documents", "texts"),
    [
        ("a b", ["a b"]),
        ("", [""]),
        ([], []),
        ({"text": "a\ud800"}, ["a\ufffd"]),
        (["a", {"text": "b"}, None], ["a", "b", ""]),
        ([["New York", "sleeps"]], [TOKENS]),
        ({"text": ["New York", "sleeps"]}, [TOKENS]),
        ([[[("a", "DET")], ["b"]]], [[[Token("a", tag="DET")], [Token("b")]]]),
        (pd.Series(["a", None]), ["a", ""]),
        (pl.Series([["New York", "sleeps"]]), [TOKENS]),
        (pa.chunked_array([["a", None]]), ["a", ""]),
        (np.array(["a"]), ["a"]),
    ],
)
def test_texts(add, documents, texts):
    assert add(documents).texts == texts


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).set_index("id"),
        pl.DataFrame,
        pl.LazyFrame,
        pa.table,
        pa.record_batch,
        lambda columns: pa.table(columns).to_reader(),
    ],
)
def test_frames(add, make):
    got = add(make(COLUMNS))
    assert (got.ids, got.texts) == (["7", "8"], ["a", ""])
    assert got.metadata == [{"day": "2024-01-02"}, {"day": None}]


def test_foreign_values(add):
    row = {"text": "a", "n": np.int64(3), "t": pd.Timestamp(2024, 1, 2), "no": pd.NaT, 1: pd.NA}
    assert add(row).metadata == [{"1": None, "n": 3, "no": None, "t": "2024-01-02T00:00:00"}]


def test_query_result(add):
    engine = sqlalchemy.create_engine("sqlite://")
    with engine.connect() as connection:
        query = sqlalchemy.text("select 1 as id, 'a' as body, 2 as n")
        for rows in (connection.execute(query), connection.execute(query).mappings()):
            got = add(rows)
            assert (got.ids, got.texts, got.metadata) == (["1"], ["a"], [{"n": 2}])
    engine.dispose()


def test_callers_dict_is_neither_changed_nor_kept(add):
    row = {"page": {"text": ""}}

    def rows():
        for text in "ab":
            row["page"]["text"] = text
            yield row

    assert add(rows()).texts == ["a", "b"]
    assert row == {"page": {"text": "b"}}


def test_bad_items(add):
    with pytest.raises(SourceError, match="python, document 2: it is of type int"):
        add(["a", 3])
    assert add(["a", Path("b.txt")], skip_bad=True).bad[0].endswith("use ingest.")
    with pytest.raises(UsageError, match="use ingest"):
        add(Path("a.txt"))


def test_tables_of_other_libraries_give_rows(gather):
    import dask.dataframe as dd
    import duckdb

    frame = pd.DataFrame({"id": [1, 2, 3], "text": ["a", "b", None]})
    for table in (frame, dd.from_pandas(frame, npartitions=2), duckdb.from_df(frame)):
        got = gather(read_objects(table, ReadOptions()))
        assert (got.ids, got.texts) == (["1", "2", "3"], ["a", "b", ""])
        assert got.batches[0].patches == [2]
