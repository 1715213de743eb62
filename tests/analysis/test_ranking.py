import random
from collections import Counter

import pytest
import reference

import collodb
from collodb import QueryError, UsageError
from collodb.analysis import measures, ranking


def phrases(table):
    return table["ngram"].to_pylist()


@pytest.mark.parametrize("measure", [*measures.COUNTS, *measures.MEASURES, *measures.P_VALUES])
def test_top_is_the_view_in_order(built, measure):
    order = (
        f"log10_{measure.removeprefix('log10_')}"
        if measure in measures.P_VALUES
        else f"{measure} desc"
    )
    listed = "from significance semi join collocations using (ngram) where n = 2"
    sql = f"{listed} order by {order}, ngram"
    with built:
        found, wanted = built.top(measure=measure, limit=7), built.query(sql + " limit 7")
    assert (
        found.select(["ngram", measure]).to_pylist()
        == wanted.select(["ngram", measure]).to_pylist()
    )


def test_word_kind_and_stop_words(index, tmp_path):
    index.add(
        ["la cour d'appel. un appel tardif. le code de la route. cour de cassation. an 1804"] * 3
    )
    assert phrases(index.top(word="Appel")) == ["appel tardif", "cour d'appel"]
    assert phrases(index.top(3, kind="compositional")) == ["cour de cassation"]
    assert phrases(index.top(3, kind="open")) == []
    assert "an 1804" in phrases(index.top(all_words=True)) != phrases(index.top())
    (tmp_path / "stop.txt").write_text("\ufeffTARDIF\r\n# a comment\n", "utf-8")
    assert phrases(index.top(extra_stopwords=tmp_path / "stop.txt")) == ["cour d'appel"]
    assert phrases(index.top(word="appel", stopwords=["tardif", "cour"])) == ["un appel"]
    index.stopwords(add=["cour"])
    assert phrases(index.query("from collocations where n = 2")) == ["appel tardif"]
    assert "cour" not in index.stopwords(reset=True)["word"].to_pylist()


def test_the_language_follows_the_corpus(index):
    index.add({"id": "en", "text": "the cat of the house"})
    assert index.info()["language"].to_pylist() == ["en"]
    index.add(["il est dans le jardin avec elle"] * 2)
    assert index.info()["language"].to_pylist() == ["fr"]
    index.add("x", language="de")
    assert "und" in index.stopwords()["word"].to_pylist()


def test_weakest_split(built, rows):
    freq = {gram: pair[0] for gram, pair in reference.counts(r["text"] for r in rows).items()}
    found = built.top(3, split="weakest", all_words=True, limit=0).to_pylist()
    assert len(found) > 10
    for row in found:
        a, b, c = row["ngram"].split()
        splits = [(a, f"{b} {c}"), (f"{a} {b}", c)]
        wanted = min(reference.llr(row["freq"], freq[x], freq[y], row["total"]) for x, y in splits)
        assert row["llr"] == pytest.approx(wanted)


@pytest.mark.parametrize("n", [2, 3])
def test_positional_margins(built, rows, n):
    grams = [tuple(g.split()) for row in rows for g in reference.grams(row["text"], n)]
    heads, lasts = Counter(g[:-1] for g in grams), Counter(g[-1] for g in grams)
    found = built.top(n, basis="positions", limit=0).to_pylist()
    assert found
    for row in found:
        *head, last = words = row["ngram"].split()
        margins = heads[tuple(head)], lasts[last], len(grams)
        assert (row["left_freq"], row["right_freq"], row["total"]) == margins
    if n == 3:
        places = [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)]
        counts = [sum(all(g[i] == words[i] for i in some) for g in grams) for some in places]
        sql = "select llr_independent(?, ?, ?, ?, ?, ?, ?, ?) as x"
        wanted = built.query(sql, [row["freq"], *counts, len(grams)])["x"][0].as_py()
        assert row["llr_independent"] == pytest.approx(wanted)


def test_shuffled_text_passes_no_test(index, built):
    words = [f"w{int(random.Random(i).paretovariate(0.5))}" for i in range(50_000)]
    index.add(" ".join(words))
    assert phrases(index.top(alpha=0.05, min_freq=1)) == []
    plain = index.top(alpha=0.05, correction="none", min_freq=1, limit=0)["p_llr"].to_pylist()
    everything = index.top(min_freq=1, limit=0)["p_llr"].to_pylist()
    assert plain == [p for p in everything if p <= 0.05] != []
    assert "stock market" in phrases(built.top(alpha=0.05))


def test_score(built, rows):
    found = built.score("Cure  for CANCER", "market", "stock unheard", "stock, market").to_pylist()
    (wanted,) = built.query("from significance where ngram = 'cure for cancer'").to_pylist()
    del wanted["words"]
    assert {name: found[0][name] for name in wanted} == wanted
    assert [row["freq"] for row in found[1:]] == [reference.stored(built)["market"][0], 0, 0]
    sizes = [len(reference.grams(row["text"], 1)) for row in rows]
    for row in found[:2]:
        hits = [reference.grams(r["text"], row["n"]).count(row["ngram"]) for r in rows]
        shares = zip(hits, sizes, strict=True)
        assert row["dp"] == pytest.approx(
            sum(abs(h / sum(hits) - s / sum(sizes)) for h, s in shares) / 2
        )


def test_a_phrase_past_max_n_is_counted_in_the_text(index):
    index.add(["a b c d e", "a b c d f. a b c d", "b c"], max_n=2)
    found = index.score("a b c d e", "b c", "a b c d", "a b c x")
    assert found.select(["freq", "doc_freq", "left_freq"]).to_pydict() == {
        "freq": [1, 4, 3, 0],
        "doc_freq": [1, 3, 2, 0],
        "left_freq": [3, 4, 3, 3],
    }


def test_score_lists_each_counted_form(index):
    index.add(["L'énergie éolienne, d'énergie éolienne, l'énergie éolienne."])
    found = index.score("énergie éolienne").to_pylist()
    assert {r["ngram"]: r["freq"] for r in found} == {
        "l'énergie éolienne": 2,
        "d'énergie éolienne": 1,
    }


@pytest.mark.parametrize("measure", ["llr", "t_score", "mi3", "p_fisher", "freq", "doc_freq"])
def test_a_high_floor_changes_no_ranking(built, measure, monkeypatch):
    with built:
        wanted = phrases(built.top(measure=measure, min_freq=1, limit=0))
        for rarity in (5, 40):
            monkeypatch.setattr(ranking, "RARITY", rarity)
            assert phrases(built.top(measure=measure, min_freq=1, limit=6)) == wanted[:6]


def test_frequency_lists(built, rows):
    counts = reference.counts(row["text"] for row in rows)
    for n in (1, 2):
        found = built.top(n, "freq", all_words=True, min_freq=1, min_docs=2, max_docs=20, limit=0)
        wanted = [
            (g, f) for g, (f, docs) in counts.items() if g.count(" ") == n - 1 and 2 <= docs <= 20
        ]
        assert list(zip(phrases(found), found["freq"].to_pylist(), strict=True)) == sorted(
            wanted, key=lambda pair: (-pair[1], pair[0])
        )
    assert {"the", "42"}.isdisjoint(phrases(built.top(1, limit=0)))
    with pytest.raises(UsageError, match="terms -n 1"):
        built.top(1, "pmi")


def test_a_phrase_in_a_stop_list_hides_only_itself(index):
    index.add(["Special effects. Special offers."] * 3 + ["It is all here."])
    assert phrases(index.top(extra_stopwords=["Special offers"])) == ["special effects"]


@pytest.mark.parametrize(("english", "french"), [(3, 30), (30, 3)])
def test_each_phrase_is_judged_in_its_own_language(index, english, french):
    index.add(
        ["There was a car accident, and the prodigal son was in it."] * english
        + ["Il est parti car il a eu un accident de la route avec son impression."] * french
    )
    wanted = ["car accident", "prodigal son"]
    assert sorted(phrases(index.top(limit=0))) == wanted
    assert sorted(phrases(index.query("from collocations where n = 2"))) == wanted
    assert phrases(index.top(extra_stopwords=["car"])) == ["prodigal son"]


def test_score_of_the_longest_phrases(index):
    index.add(["a b c d e", "a b c d f", "a b c d"], max_n=5)
    found = index.score("a b c d e", "a b c d").select(["freq", "left_freq"]).to_pydict()
    assert found == {"freq": [1, 3], "left_freq": [3, 3]}


def test_stems_show_as_they_were_written(index):
    texts = ["human rights. the right. the right. the right"] * 3 + ["Human right"]
    index.add(
        [{"id": i, "text": text} for i, text in enumerate(texts)], normalize="stem", language="en"
    )
    assert index.top().select(["ngram", "freq"]).to_pylist() == [
        {"ngram": "human rights", "freq": 4}
    ]
    assert index.score("humans right")["freq"].to_pylist() == [4]
    index.add({"id": "u", "text": "universities. university. universities"})
    assert reference.stored(index)["universities"] == (3, 1)
    index.add({"id": "u", "text": "university"}, replace=True)
    assert reference.stored(index)["university"] == (1, 1)


def test_lemmas_and_tags(index):
    tagged = [
        ("Wild", "ADJ"),
        ("geese", "NOUN"),
        (",", "PUNCT"),
        ("birds", "NOUN"),
        ("fly", "VERB"),
    ]
    index.add([[tagged]] * 3, normalize="lemma", language="en")
    index.add("a wild goose")
    assert index.top(pos="ADJ NOUN").select(["ngram", "freq"]).to_pylist() == [
        {"ngram": "wild geese", "freq": 4}
    ]
    index.rebuild(normalize="none")
    assert phrases(index.top(pos="* verb|aux")) == ["birds fly"]


def test_a_subcorpus_scores_as_its_own_index(built, rows, index):
    index.add([row for row in rows if row["year"] >= 2002 and row["country"] == "FRA"])
    where = "year >= 2002 and country = 'FRA'"
    sql = "from significance order by ngram"
    assert built.query(sql, where=where) == index.query(sql)
    assert built.top(where=where) == index.top()
    assert built.score("red wine", where=where) == index.score("red wine")
    assert len(built.top(where="year = 1")) == 0
    with pytest.raises(QueryError, match=r"(?s)colour.*country.*year"):
        built.top(where="colour = 'red'")


@pytest.mark.parametrize(
    ("values", "where", "wanted"),
    [
        (["999", "2000", ""], "x > 1000", ["1"]),
        (["007", "7"], "x = '7'", ["1"]),
        ([1, 2.5, None], "x > 2", ["1"]),
        (["2020-01-31", "2021-02-01"], "year(x) = 2021", ["1"]),
        ([True, False], "not x", ["1"]),
        ([["a"], ["a", "b"]], "'b' in x", ["1"]),
        ([{"y": 1}, {"y": 2}], "x.y = 2", ["1"]),
    ],
)
def test_metadata_is_typed(tmp_path, values, where, wanted):
    index = collodb.Index(tmp_path / "i.duckdb")
    index.add([{"id": i, "text": "a", "x": value} for i, value in enumerate(values)])
    assert index.query("from documents", where=where)["doc_id"].to_pylist() == wanted


def test_field_names_ignore_case(index):
    index.add([{"text": "a", "Year": 1}, {"text": "b", "year": "2"}, {"text": "c", "year": 0}])
    assert len(index.query("from documents", where="year >= 1")) == 2
