"""An index of each released format opens whole. Never write a released one again.

Each ends up with documents.json, by stems up to 4-grams. It took three commits, so that every table
has rows: the first eight documents; the others, with d0 replaced by ready-made tokens; and the
removal of d1, whose counts are still pending. freeze.py writes the current format's.
"""

import gzip
import json
from pathlib import Path

import pytest
import reference

from collodb.storage import schema

HERE = Path(__file__).parent
RELEASED = sorted(HERE.glob("*.duckdb.gz"))


def test_the_current_format_has_a_file():
    assert RELEASED[-1].name == f"{schema.revisions()[-1]}.duckdb.gz"


@pytest.mark.parametrize("packed", RELEASED, ids=lambda path: path.name)
def test_it_opens_whole(packed, index):
    index.path.write_bytes(gzip.decompress(packed.read_bytes()))
    rows = json.loads((HERE / "documents.json").read_text())
    texts = [row["text"] for row in rows]
    assert reference.ids(index) == sorted(row["id"] for row in rows)
    assert reference.stored(index) == reference.counts(texts, 4)
    assert len(index.query("from documents", where="year = 2002")) == 2
    assert index.query("from commits order by commit")["removed"].to_pylist() == [0, 0, 1]
    assert "door" in index.stopwords()["word"].to_pylist()
    assert index.top(pos="ADJ NOUN")["ngram"].to_pylist() == ["red wine"]
    assert "Red wine" in index.kwic("red wines", limit=0)["node"].to_pylist()
    assert not index.check()
    assert index.add(rows[1:]).skipped == len(rows) - 1
    index.remove("d2")
    index.rebuild(normalize="none", max_n=2)
    assert reference.stored(index) == reference.counts([texts[0], *texts[2:]], 2)
