import math
import tracemalloc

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

    def score(row, more):
        def saturated(freq):
            return freq * 2.5 / (freq + 1.5 * (0.25 + 0.75 * len(words[row["id"]]) / mean))

        opening = [word for run in reference.sentences(row["text"])[0] for word in run]
        pairs = reference.grams(row["text"], 2).count("stock market")
        return sum(
            weight(word)
            * (
                saturated(words[row["id"]].count(word))
                + 0.2 * more * (word in opening)
                + 0.1 * more * saturated(pairs)
            )
            for word in ("stock", "market")
        )

    hits = built.search("the Stocks markets", limit=0)
    found = sorted((r for r in rows if score(r, 0)), key=lambda r: (-score(r, 0), r["id"]))
    wanted = {row["id"]: score(row, nth < 20) for nth, row in enumerate(found)}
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


def test_hits_beyond_the_limit_are_counted(built, cli):
    total = len(built.search("wine", limit=0))
    assert f"10 of {total} hits" in cli("search", built.path, "wine", "--format", "csv").stderr
    assert not cli("search", built.path, "wine", "--limit", 0).stderr


def test_quotes_in_a_pasted_passage_do_not_bind(built):
    assert len(built.search('"no such" ' + "door " * 32)) == 0
    assert len(built.search('"no such" ' + "door " * 33)) > 0


def test_elisions_hyphens_and_ties(index):
    add(index, b="Il a lu l'arrêt de la cour.", a="Il a lu l'arrêt de la cour.", c="Le sous-sol.")
    assert ids(index.search("arrêt")) == ids(index.search('"arrêt de la cour"')) == ["a", "b"]
    assert ids(index.search("d'arrêts")) == ["a", "b"]
    assert ids(index.search("sol")) == ["c"]
    assert ids(index.search("")) == ids(index.search('?! "" (.*')) == []


def test_one_long_document_keeps_its_own_language(index):
    index.add([f"This is the {nth}th of the notes." for nth in range(200)])
    add(index, fr="Il est parti avec les chevaux de la ferme. " * 20)
    assert ids(index.search("cheval")) == ["fr"]


def test_a_function_word_is_not_the_stem_of_another_word(index):
    add(index, a="He will go.", b="He is willing.")
    assert ids(index.search("willing")) == ["b"]
    assert ids(index.search("will")) == ["a"]


def test_a_search_without_hits_says_why(built, caplog):
    assert not built.search("markte")
    assert "No document has any of the words. Did you mean 'market'" in caplog.text
    assert not built.search("market", where="false")
    assert "--where chose no document" in caplog.text


def test_a_phrase_without_hits_is_named(built, caplog):
    assert not built.search('"red wine" "wine cure door"')
    assert 'No document has "wine cure door", word for word' in caplog.text


@pytest.mark.parametrize("expand", [False, True])
def test_a_condition_gives_the_scores_of_an_index_of_those_documents(index, rows, tmp_path, expand):
    french = [
        {"id": f"f{n}", "text": "La porte de la cave, et le red wine. " * 40} for n in range(9)
    ]
    index.add([*rows, *french])
    index.remove("d3")
    kept = [row for row in rows if row["year"] >= 2001 and row["id"] != "d3"]
    part = collodb.Index(tmp_path / "part.duckdb")
    part.add(kept[::-1])
    for asked in ({"query": "the red wines"}, {"query": 'door "of the"'}, {"like": kept[0]["id"]}):
        found = index.search(**asked, expand=expand, where="year >= 2001")
        assert found.to_pylist() == [
            row | {"score": pytest.approx(row["score"])}
            for row in part.search(**asked, expand=expand).to_pylist()
        ]
    assert not index.search("wine", where="false")


def test_a_condition_recounts_distinct_sentences(index):
    line = "The red wine of the south is the best that there is."
    index.add([{"id": name, "text": line} for name in "ab"], distinct_sentences=True)
    for name in "ab":
        assert ids(index.search("wine", where=f"doc_id = '{name}'")) == [name]


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    made = collodb.Index(tmp_path_factory.mktemp("topics") / "index.duckdb")
    add(
        made,
        a="The car has a diesel engine and a gearbox.",
        b="A car with a diesel engine.",
        c="The diesel engine.",
        d="The red wine is zesty.",
        e="A zesty tennis match.",
        f="Some zesty political debate.",
        g="The red carpet, a tennis court and a debate.",
    )
    return made


def test_expansion_follows_hits_that_agree(topics):
    assert ids(topics.search("car")) == ["b", "a"]
    found = topics.search("car", expand=True)
    assert ids(found) == ["b", "a", "c"]
    assert found["score"].to_pylist() == sorted(found["score"].to_pylist(), reverse=True)


def test_expansion_holds_back_when_the_hits_share_nothing(topics):
    assert topics.search("gearbox carpet", expand=True) == topics.search("gearbox carpet")


def test_expansion_discounts_small_talk(index):
    add(index, talk="Thanks, please help.", subject="The camshaft crankcase.")
    index.add([f"Filler number {n}. " + "x " * 2000 for n in range(20)])
    asked = "hello, thanks, please help: camshaft crankcase"
    assert ids(index.search(asked))[0] == "talk"
    assert ids(index.search(asked, expand=True))[0] == "subject"


def test_like_finds_the_others_on_its_subject(topics, cli):
    assert ids(topics.search(like="a")) == ["b", "c"]
    assert ids(topics.search(like="a", where="doc_id > 'b'")) == ["c"]
    assert "no document 'z'" in cli("search", topics.path, "--like", "z", code=1).stderr


@pytest.mark.parametrize("normalize", ["stem", "lemma"])
def test_an_index_of_stems_or_lemmas_is_searched_by_any_form(index, normalize):
    texts = {"a": "The mice of the universities agreed.", "b": "A willing mouse.", "c": "He will."}
    index.add([{"id": k, "text": v} for k, v in texts.items()], normalize=normalize, language="en")
    for query in ("university", "mice agreeing", '"universities agreed"'):
        assert ids(index.search(query))[0] == "a"
    assert ids(index.search("willing"))[0] == "b"


def test_a_line_without_punctuation_is_not_cut_into_words_again(index):
    add(index, a="filler word " * 200_000 + "needle " + "filler word " * 100)
    index.search("warm")
    tracemalloc.start()
    (snippet,) = index.search("needle")["snippet"].to_pylist()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "word needle filler" in snippet and peak < 6 * 2_400_000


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
