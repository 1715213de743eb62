"""Every command, on the indexes that count in other ways or hold nothing."""

import json

import duckdb
import pytest

from collodb.analysis import examples
from collodb.query import matcher, patterns

TEXTS = [
    {"text": "The United Nations met. United nations meet often.", "year": 1},
    {"text": "A united nation meets the United Nations.", "year": 1},
    {"text": "Other matters were raised by other people.", "year": 2},
]


def column(table, name):
    return table[name].to_pylist()


@pytest.mark.parametrize("normalize", ["stem", "lemma"])
def test_stems_and_lemmas(index, plain_sql, normalize):
    index.add(TEXTS, normalize=normalize, language="en")
    spelt = ["United Nations", "United nations", "united nation", "United Nations"]
    assert sorted(column(index.kwic("united nation"), "node")) == sorted(spelt)
    assert column(index.trend("United Nations", by="year"), "freq") == [4, 0]
    assert column(index.compare("year = 1", n=2, min_freq=4), "ngram") == ["united nations"]
    (word,) = column(index.collocates("united", left=0, right=1), "word")
    assert word in ("nation", "nations")
    for phrase in (word, "united nation", "United Nations"):
        assert len(plain_sql(index, f"from kwic('{phrase}')")) == 4
    assert len(index.kwic("uniting nations")) == 4


def test_kept_case(index, plain_sql):
    index.add(TEXTS, keep_case=True)
    assert (
        len(index.kwic("United Nations"))
        == len(plain_sql(index, "from kwic('United Nations')"))
        == 2
    )
    assert column(index.collocates("United", min_freq=2), "word") == ["Nations"]
    queries = ['"united"', '"united"%c', '"[Uu]nited" "N.*"', "Unit*"]
    assert [len(index.kwic(query)) for query in queries] == [1, 4, 2, 3]


@pytest.mark.parametrize(("max_n", "longest"), [(1, 1), (5, 5)])
def test_any_max_n(index, max_n, longest):
    index.add(TEXTS, max_n=max_n)
    assert (
        max(column(index.compare("year = 1", min_freq=1, limit=0, all_words=True), "n")) == longest
    )
    assert column(index.trend("a united nation meets the united nations", by="year"), "freq") == [
        1,
        0,
    ]
    assert column(index.top(window=2), "ngram") == ["united nations"]


@pytest.mark.parametrize("emptied", [False, True])
def test_an_empty_index(index, emptied):
    index.add(TEXTS if emptied else [])
    if emptied:
        index.remove(where="true")
    tables = [
        index.collocates("united"),
        index.kwic("*", sort="left"),
        index.compare("true"),
        index.trend("united", by="source"),
        index.top(window=3, measure="spread"),
    ]
    assert list(map(len, tables)) == [0] * 5


def test_commands_give_the_methods_rows(cli, built):
    for words, table in [
        (["collocates", "market", "--left", 2], built.collocates("market", left=2)),
        (["kwic", "red *", "--sort", "node"], built.kwic("red *", sort="node")),
        (["compare", "--where", "year = 2001", "-n", 1], built.compare("year = 2001", n=1)),
        (["trend", "red", "big", "--by", "year"], built.trend("red", "big", by="year")),
    ]:
        printed = cli(words[0], built.path, *words[1:], "--format", "json").stdout
        assert json.loads(printed) == table.to_pylist() != []


def test_a_corpus_that_is_one_long_sentence(index):
    """A plan that copies the sentence for each of its words would need gigabytes."""
    index.add(["red wine and white wine " * 6000])
    assert column(index.collocates("wine", left=1, right=0), "freq") == [6000, 6000]
    assert column(index.kwic("wine", sort="right", right=1, limit=2), "right") == ["", "and"]
    with index._reading() as session:
        matcher.find(session, patterns.read(session, ["wine"]))
        assert examples.best(session, 200, 200).nbytes < 1_000_000
    assert column(index.top(window=1, word="red", limit=1), "freq") == [6000]
    with duckdb.connect(index.path, read_only=True, config={"memory_limit": "100MB"}) as plain:
        plain.execute("set temp_directory = ''")
        lines = plain.execute("from kwic('white wine')").to_arrow_table()
    assert len(lines) == 6000 and lines.nbytes < 2_000_000


def test_a_repeated_sentence_counts_once_in_the_chosen_documents(index):
    rows = [
        {"id": year, "text": "Red wine is good. Red hats sell.", "year": year} for year in (1, 2)
    ]
    index.add(rows, distinct_sentences=True)
    for where in (None, "year = 1", "year = 2"):
        assert column(index.kwic("red", where=where), "right") == ["wine is good.", "hats sell."]
        assert column(index.collocates("wine", min_freq=1, where=where), "freq") == [1, 1]
