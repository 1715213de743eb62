import random
from typing import NamedTuple

import duckdb
import pytest
import reference
from explore import treebank

import collodb


class Corpus(NamedTuple):
    index: collodb.Index
    rows: list
    where: str | None = None


@pytest.fixture(scope="session")
def changed(tmp_path_factory):
    """An index that has seen removals and replacements."""
    index = collodb.Index(tmp_path_factory.mktemp("changed") / "index.duckdb")
    rows, rng = reference.corpus(seed=2, size=45, length=90), random.Random(2)
    index.add(rows)
    index.remove([row["id"] for row in rows[::3]])
    rows = [row for nth, row in enumerate(rows) if nth % 3]
    rows[:5] = [row | {"text": reference.text(rng, 90)} for row in rows[:5]]
    index.add(rows[:5], replace=True)
    return Corpus(index, rows)


@pytest.fixture(params=["fresh", "changed", "subcorpus"])
def corpus(request, built, rows, changed):
    if request.param == "subcorpus":
        chosen = [row for row in changed.rows if row["year"] >= 2002]
        return Corpus(changed.index, chosen, "year >= 2002")
    return Corpus(built, rows) if request.param == "fresh" else changed


@pytest.fixture
def plain_sql():
    """Run a query in a DuckDB that knows nothing of collodb."""

    def run(index, sql):
        with duckdb.connect(index.path, read_only=True) as connection:
            return connection.execute(sql).to_arrow_table().to_pylist()

    return run


@pytest.fixture
def assert_rows():
    """Check rows against an oracle's, in every column that both have."""

    def check(rows, key, wanted):
        assert wanted
        assert sorted(row[key] for row in rows) == sorted(wanted)
        for row in rows:
            own = {name: value for name, value in wanted[row[key]].items() if name in row}
            assert len(own) >= 5
            assert {name: row[name] for name in own} == pytest.approx(own, abs=1e-9), row[key]

    return check


@pytest.fixture(scope="session")
def parsed(tmp_path_factory):
    """For each scheme of labels, a treebank's index from which a document has been removed."""
    made = {}
    for scheme in ("ud", "spacy"):
        folder, sentences = tmp_path_factory.mktemp(scheme), list(treebank.sentences(scheme))
        (folder / "trees.conllu").write_text(treebank.conllu(sentences))
        index = collodb.Index(folder / "index.duckdb")
        index.ingest(folder / "trees.conllu")
        index.remove(["d03"])
        made[scheme] = Corpus(index, [s for s in sentences if s.doc != "d03"])
    return made
