import re

import pytest
import reference
from explore import naive

from collodb.analysis import concordance
from collodb.query import matcher, texts

ORDERS = {
    "document": lambda line: 0,
    "left": lambda line: line[1][::-1],
    "right": lambda line: line[3],
    "node": lambda line: line[2] + line[3],
}


def words(row):
    sides = (re.findall(r"\w+", row[side].lower()) for side in ("left", "node", "right"))
    return (row["doc_id"], *sides)


def parts(table):
    return [(row["left"], row["node"], row["right"]) for row in table.to_pylist()]


@pytest.mark.parametrize("sort", ORDERS)
@pytest.mark.parametrize("phrase", ["market", "cure * cancer", "* york *"])
def test_equals_the_oracle(corpus, phrase, sort):
    wanted = sorted(naive.lines(corpus.rows, phrase, 3, 4), key=ORDERS[sort])
    assert len(wanted) > 17
    for limit in (0, 17):
        found = corpus.index.kwic(
            phrase, left=3, right=4, sort=sort, limit=limit, where=corpus.where
        )
        assert list(map(words, found.to_pylist())) == wanted[: limit or None]
        assert int(found.schema.metadata[b"hits"]) == len(wanted)


@pytest.mark.parametrize("phrase", ["market", "stock market", "red|new wine|york"])
def test_first_lines_of_a_frequent_phrase(corpus, monkeypatch, phrase):
    everything = corpus.index.kwic(phrase, limit=0, where=corpus.where)
    monkeypatch.setattr(matcher, "FREQUENT", 4)
    first = corpus.index.kwic(phrase, limit=2, where=corpus.where)
    assert first.to_pylist() == everything.to_pylist()[:2]
    assert int(first.schema.metadata[b"hits"]) == len(everything) > 20


def test_hits_equal_freq(changed, monkeypatch):
    monkeypatch.setattr(concordance, "BATCH", 25)
    monkeypatch.setattr(texts, "FEW", 3)
    counts = reference.stored(changed.index)
    with changed.index as index:
        for gram in sorted(counts, key=counts.get, reverse=True)[:120:8]:
            assert len(index.kwic(gram, limit=0)) == counts[gram][0]


@pytest.mark.parametrize(
    ("text", "phrase", "wanted"),
    [
        (
            "Non. « La COUR\n d’appel », dit-il ! Oui.",
            "cour d'appel",
            ("La", "COUR d’appel", "», dit-il !"),
        ),
        ("One two three, (Mr. Fox) ran off fast", "fox", ("three, (Mr.", "Fox", ") ran off")),
        ("他们来了。我们喜欢北京大学。", "喜欢", ("我们", "喜欢", "北京大学。")),
        ("The ﬁrst Café\u0301s", "first", ("The", "ﬁrst", "Café\u0301s")),
    ],
)
def test_original_wording(index, text, phrase, wanted):
    index.add([text])
    ((left, node, right),) = parts(index.kwic(phrase, left=2, right=2))
    assert (left.removeprefix("« "), node, right) == wanted


def test_phrases_overlap_and_cross_only_typed_punctuation(index):
    index.add(["ha ha ha, ha"], max_n=1)
    assert parts(index.kwic("ha ha")) == [("", "ha ha", "ha, ha"), ("ha", "ha ha", ", ha")]
    assert parts(index.kwic("ha; ha")) == [("ha ha", "ha, ha", "")]


def test_macro_works_without_collodb(changed, plain_sql):
    sql = """from kwic('new * times', "right" := 2) order by doc_id, sentence, position"""
    found = plain_sql(changed.index, sql)
    assert list(map(words, found)) == naive.lines(changed.rows, "new * times", 6, 2)
    written = {row["id"]: row["text"] for row in changed.rows}
    assert all(row["text"] in written[row["doc_id"]] and "times" in row["text"] for row in found)


def test_command_aligns_the_lines_and_counts_the_rest(cli, built, rows):
    result = cli("kwic", built.path, "knock", "--limit", 5)
    assert f"5 of {naive.freq(rows, 'knock')} hits" in result.stderr
    header, *lines = result.stdout.splitlines()
    assert [line[header.index("node") :][:5] for line in lines] == ["knock"] * 5


def test_near_sample_and_show(built, rows):
    wanted = [line for line in naive.lines(rows, "market", 5, 5) if "red" in line[1] + line[3]]
    found = built.kwic("market", near="red", limit=0, show="year").to_pylist()
    assert [row["doc_id"] for row in found] == [line[0] for line in wanted]
    years = {row["id"]: row["year"] for row in rows}
    assert all(row["year"] == years[row["doc_id"]] for row in found)
    everything = built.kwic("market", limit=0).to_pylist()
    one, again, other = (built.kwic("market", sample=25, seed=s).to_pylist() for s in (1, 1, 2))
    assert one == again != other
    assert one == [row for row in everything if row in one] and len(one) == 25
    assert built.kwic("market", sample=10**6).to_pylist() == everything
    some = built.kwic("market", near="red", sample=5, show="year").to_pylist()
    assert some == [row for row in found if row in some] and len(some) == 5
    assert not built.kwic("axolotl", sample=5)


def test_examples_and_context_past_the_sentence(index):
    good = "We told them that the vote would be held in the spring."
    index.add([
        {"id": "a", "text": f"Vote! {good.lower()} One more. The end"},
        {"id": "b", "text": f"{good} {good} The vote {'and the 12 ' * 30}."},
        {"id": "c", "text": "The vote would be held in the spring (we told them that)."},
    ])  # fmt: skip
    best = [" ".join(line) for line in parts(index.kwic("vote", sort="example", limit=2))]
    assert best == [good, "The vote would be held in the spring (we told them that)."]
    found = index.kwic("one", left=2, right=9, cross_sentences=True)
    assert parts(found) == [("the spring.", "One", "more. The end")]
