import json

import pytest
from pyarrow import parquet
from scipy import sparse

import collodb
from collodb.sources.batch import Token


def actions(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("values", ["weight", "freq"])
def test_the_matrix_is_document_terms(built, rows, tmp_path, values):
    file, beside = built.export("matrix", tmp_path / "m.npz", values=values, min_freq=1).files
    matrix, labels = sparse.load_npz(file).todok(), json.loads(beside.read_text())
    assert labels["doc_id"] == sorted(row["id"] for row in rows)
    found = {(labels["doc_id"][r], labels["term"][c]): value for (r, c), value in matrix.items()}
    view = built.query("from document_terms").to_pylist()
    assert found == {(row["doc_id"], row["term"]): row[values] for row in view}


def test_a_term_and_its_variants_are_one_column(index, tmp_path):
    index.add([{"id": 1, "text": "A heat pump."}, {"id": 2, "text": "Heat pumps. Heat pumps."}])
    file, beside = index.export("matrix", tmp_path / "m.npz", values="freq", min_freq=1).files
    columns = sparse.load_npz(file).toarray().T.tolist()
    found = dict(zip(json.loads(beside.read_text())["term"], columns, strict=True))
    assert found == {"heat": [1, 2], "heat pumps": [1, 2], "pumps": [1, 2]}


def test_synonyms_keep_the_words(built, cli):
    lines = cli("export", built.path, "synonyms").stdout.splitlines()
    assert "new york times => new york times, new_york_times" in lines
    assert [line.partition(" =>")[0] for line in lines] == built.tagger().phrases


def test_bulk_lines_follow_changes(index, cli):
    index.add([{"id": name, "text": "red wine"} for name in ("same", "edited", "gone", "back")])
    since = index.export("elasticsearch").commit
    index.remove("gone", "back")
    index.add([{"id": "edited", "text": "cider"}, {"id": "back", "text": "the"}], replace=True)
    words = "export", index.path, "elasticsearch", "--index", "n", "--field", "k", "--since", since
    assert actions(cli(*words).stdout) == [
        line
        for name, terms in {"back": [], "edited": ["cider"], "gone": []}.items()
        for line in ({"update": {"_index": "n", "_id": name}}, {"doc": {"k": terms}})
    ]
    *_, upserted, deleted = actions(cli(*words, "--upsert", "--delete").stdout)
    assert upserted["doc_as_upsert"] and deleted == {"delete": {"_index": "n", "_id": "gone"}}
    whole = index.export("elasticsearch")
    assert [a["update"]["_id"] for a in actions(whole.text)[::2]] == ["back", "edited", "same"]
    assert index.export("elasticsearch", since=whole.commit).text == ""


def test_ids_that_elasticsearch_would_refuse(index):
    index.add([{"id": "é" * size, "text": "red wine"} for size in (256, 257)])
    with pytest.raises(collodb.UsageError, match="512 bytes, and 1 are longer"):
        index.export("elasticsearch")
    assert len(actions(index.export("elasticsearch", where="strlen(doc_id) <= 512").text)) == 2
    index.remove("é" * 257)
    assert index.export("elasticsearch", since=1).text == ""


def test_a_forgotten_document_is_counted_but_not_named(index, caplog):
    index.add([{"id": name, "text": "red wine"} for name in ("kept", "secret")])
    index.remove("secret", forget=True)
    done = index.export("elasticsearch", since=1, delete=True)
    assert done.text == "" and "1 document since commit 1" in caplog.text
    caplog.clear()
    index.export("elasticsearch", since=done.commit)
    assert not caplog.text


def test_exported_texts_ingest_to_the_same_index(index, rows, tmp_path):
    odd = [{"id": "tag", "text": "a &lt;b&gt; <i>c</i>", "year": None}, {"id": "empty", "text": ""}]
    index.add([*rows, *odd])
    copy = collodb.Index(tmp_path / "copy.duckdb")
    copy.ingest(*index.export("parquet", tmp_path / "out", relation="texts").files)
    for sql in (
        "from texts order by doc_id",
        "select ngram, freq, doc_freq from ngrams order by 1",
    ):
        assert copy.query(sql) == index.query(sql)


@pytest.mark.parametrize(
    "options", [{}, {"normalize": "lemma", "language": "en", "distinct_sentences": True}]
)
def test_exported_texts_keep_ready_made_tokens(index, tmp_path, options):
    parsed = [
        Token("Éva", "Éva", "PROPN", False, 3, "nmod"),
        Token("'s", "'s", "PART", True, 1, "case"),
        Token("geese", "goose", "NOUN", False, 0, "root"),
        Token("!", "!", "PUNCT", True, 3, "punct"),
    ]
    texts = ["Plain text.", [parsed, parsed], [["New York", "and/or", ",", "a.b"]]]
    index.add([{"id": nth, "text": text} for nth, text in enumerate(texts)], **options)
    copy = collodb.Index(tmp_path / "copy.duckdb")
    copy.ingest(*index.export("parquet", tmp_path / "out", relation="texts").files, **options)
    assert "goose" in copy.query("from tokens")["lemma"].to_pylist()
    for view in ("texts", "tokens", "ngrams"):
        assert copy.query(f"from {view} order by all") == index.query(f"from {view} order by all")


@pytest.mark.parametrize("where", [None, "year = 2001"])
def test_parquet_holds_every_public_relation(built, tmp_path, where):
    files = {
        file.stem: file for file in built.export("parquet", tmp_path / "it's", where=where).files
    }
    assert files.keys() >= {"documents", "unigrams", "ngrams", "significance", "document_terms"}
    assert "tokens" not in files
    for name in ("unigrams", "terms", "collocations"):
        wanted = built.query(f"from {name}", where=where).to_pylist()
        assert sorted(parquet.read_table(files[name]).to_pylist(), key=str) == sorted(
            wanted, key=str
        )


@pytest.mark.parametrize(
    ("kind", "options", "remedy"),
    [
        ("xml", {}, "Choose from"),
        ("matrix", {}, "--output"),
        ("synonyms", {"since": 0}, "is for elasticsearch"),
        ("elasticsearch", {"since": 99}, "last commit"),
        ("parquet", {"output": "unused", "relation": "words"}, "Choose from"),
    ],
)
def test_mistakes_name_the_remedy(built, kind, options, remedy):
    with pytest.raises(collodb.UsageError, match=remedy):
        built.export(kind, **options)


@pytest.mark.parametrize("kind", ["matrix", "synonyms", "parquet"])
def test_the_index_is_never_the_output(built, kind):
    with pytest.raises(collodb.UsageError):
        built.export(kind, built.path)
    assert len(built.terms())
