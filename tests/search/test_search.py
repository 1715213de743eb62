import math

import pytest
import reference

import collodb


def ids(hits):
    return hits["doc_id"].to_pylist()


def add(index, **texts):
    index.add([{"id": name, "text": text} for name, text in texts.items()])


def test_scores_match_a_naive_bm25(built, rows):
    words = {row["id"]: reference.grams(row["text"], 1) for row in rows}
    mean = sum(map(len, words.values())) / len(rows)

    def weight(word):
        freqs = [found.count(word) for found in words.values() if word in found]
        idf = math.log(1 + (len(rows) - len(freqs) + 0.5) / (len(freqs) + 0.5))
        return idf * ((sum(freqs) + 1) / (len(freqs) + 1)) ** 0.25

    def score(row):
        def saturated(freq):
            return freq * 2.5 / (freq + 1.5 * (0.25 + 0.75 * len(words[row["id"]]) / mean))

        opening = [word for run in reference.sentences(row["text"])[0] for word in run]
        pairs = reference.grams(row["text"], 2).count("stock market")
        return sum(
            weight(word)
            * (
                saturated(words[row["id"]].count(word))
                + 0.2 * (word in opening)
                + 0.1 * saturated(pairs)
            )
            for word in ("stock", "market")
        )

    hits = built.search("the Stocks markets", limit=0)
    wanted = {row["id"]: score(row) for row in rows if score(row)}
    assert dict(zip(ids(hits), hits["score"].to_pylist(), strict=True)) == pytest.approx(wanted)
    assert (
        ids(built.search("stock market", limit=3)) == sorted(wanted, key=lambda d: -wanted[d])[:3]
    )


@pytest.mark.parametrize("phrase", ["cure for cancer", "the stock", "of the", "wine", "no such"])
def test_a_quoted_phrase_must_occur(built, rows, phrase):
    holding = {r["id"] for r in rows if phrase in reference.grams(r["text"], len(phrase.split()))}
    for expand in (False, True):
        hits = built.search(f'door "{phrase}"', limit=0, expand=expand)
        assert set(ids(hits)) == holding
        assert all(phrase in snippet.lower() for snippet in hits["snippet"].to_pylist())


def test_quotes_in_a_pasted_passage_do_not_bind(built):
    assert len(built.search('"no such" ' + "door " * 32)) == 0
    assert len(built.search('"no such" ' + "door " * 33)) > 0


def test_elisions_hyphens_and_ties(index):
    add(index, b="Il a lu l'arrêt de la cour.", a="Il a lu l'arrêt de la cour.", c="Le sous-sol.")
    assert ids(index.search("arrêt")) == ids(index.search('"arrêt de la cour"')) == ["a", "b"]
    assert ids(index.search("d'arrêts")) == ["a", "b"]
    assert ids(index.search("sol")) == ["c"]
    assert ids(index.search("")) == ids(index.search('?! "" (.*')) == []


def test_a_function_word_is_not_the_stem_of_another_word(index):
    add(index, a="He will go.", b="He is willing.")
    assert ids(index.search("willing")) == ["b"]
    assert ids(index.search("will")) == ["a"]


def test_expansion_finds_a_document_without_the_word(index):
    add(index, a="The car has a diesel engine.", b="A diesel engine.", c="The red wine.")
    assert ids(index.search("car")) == ["a"]
    assert ids(index.search("car", expand=True)) == ["a", "b"]


def test_a_long_sentence_is_cut_around_the_match(index):
    add(index, a="First. " + "filler " * 100 + "the Needles " + "filler " * 100)
    (snippet,) = index.search("needle")["snippet"].to_pylist()
    assert snippet.startswith("…filler") and snippet.endswith("filler…")
    assert "the Needles" in snippet and len(snippet) <= 202


def test_a_run_answers_each_query_as_alone(index, rows, cli, write_jsonl):
    index.add([row | {"id": f"my {row['id']}"} for row in rows])
    queries = [
        {"id": 7, "text": "red wine"},
        {"id": "x", "text": "zzz"},
        {"id": 8, "text": "old door"},
    ]
    path = write_jsonl("queries.jsonl", queries)
    run = cli("search", index.path, "--queries", path, "--expand", "--format", "trec").stdout
    assert run.splitlines() == [
        f"{query['id']} Q0 {hit['doc_id'].replace(' ', '%20')} {hit['rank']} {hit['score']} collodb"
        for query in queries
        for hit in index.search(query["text"], expand=True, limit=0).to_pylist()
    ]
    with pytest.raises(collodb.SourceError, match="line 1"):
        index.search(queries=write_jsonl("bad.jsonl", [{"id": 1}]))
    cli("search", index.path, code=2)
