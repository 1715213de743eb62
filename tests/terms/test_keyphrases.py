import os

import duckdb
import pytest
from terms.naive import Corpus

import collodb
from collodb.terms import embedding, passages


def terms_of(table):
    return table["term"].to_pylist()


@pytest.fixture(scope="module")
def every(heating):
    return heating.keyphrases(limit=0).to_pylist()


def test_weights_equal_the_oracle(every, texts):
    corpus = Corpus(texts)
    for number in range(0, len(texts), 5):
        wanted = corpus.keyphrases(number)
        found = [row for row in every if row["doc_id"] == f"d{number:02}"]
        assert {row["term"]: row["freq"] for row in found} == {t: r[0] for t, r in wanted.items()}
        assert [row["weight"] for row in found] == pytest.approx(
            [wanted[r["term"]][1] for r in found]
        )


def test_one_document_many_new_text_and_the_view_agree(heating, every, texts, monkeypatch):
    with duckdb.connect(heating.path, read_only=True) as plain:
        view = plain.sql("from document_terms order by doc_id, weight desc, term").to_arrow_table()
    assert view.to_pylist() == [{name: row[name] for name in view.column_names} for row in every]
    best = [row for row in every if row["doc_id"] == "d07"][:10]
    assert heating.keyphrases("d07").to_pylist() == best
    assert heating.keyphrases(text=texts[7]).to_pylist() == [row | {"doc_id": "1"} for row in best]
    monkeypatch.setattr(passages, "BATCH", 4000)
    numbered = [row | {"doc_id": str(int(row["doc_id"][1:]) + 1)} for row in every]
    assert heating.keyphrases(text=texts, limit=0).to_pylist() == numbered


def test_no_keyphrase_crosses_punctuation(heating):
    found = terms_of(heating.keyphrases(text="We like apples, pears (plums) figs; dates", limit=0))
    assert {"apples", "pears", "plums", "figs"} <= set(found)
    assert not [term for term in found if " " in term and term != "like apples"]


def test_new_text_has_unseen_words_and_markup_and_is_not_added(heating, cli):
    text = "Whom, <b>Quantum</b> Zorglub?<br>1999, the Quantum Zorglub &amp; quantum zorglubs."
    lines = cli("keyphrases", heating.path, "-", "--format", "csv", stdin=text).stdout.splitlines()
    assert lines[1].startswith("1,quantum zorglub,3,")
    assert ",Quantum Zorglub," in lines[1]
    assert not {"whom", "1999", "br", "amp"} & {line.split(",")[1] for line in lines}
    assert terms_of(heating.keyphrases(text="A heat pump, a zorglub.", min_freq=2)) == terms_of(
        heating.keyphrases(text="A heat pump, a 1999.")
    )
    assert "no document 'nope'" in cli("keyphrases", heating.path, "nope", code=1).stderr


def test_whole_phrases_go_before_their_parts(heating):
    text = "The quantum zorglub engine is in the rotor, and the x y of the quantum zorglub engine."
    found = terms_of(heating.keyphrases(text=text, limit=0))
    assert found[:2] == ["quantum zorglub engine", "rotor"]
    assert "zorglub" in found
    assert "x y" not in found


def test_a_plural_joins_only_its_own_singular(heating):
    text = "The planes, a plan, the plane. The news, and the new."
    found = {row["term"]: row["variants"] for row in heating.keyphrases(text=text).to_pylist()}
    assert found == {"planes": ["plane"], "plan": [], "news": [], "new": []}


def test_an_encoder_favours_what_the_text_is_about(heating):
    try:
        embedding.encoder("Xenova/all-MiniLM-L6-v2")
    except collodb.CollodbError as error:
        if os.environ.get("COLLODB_TEST_ALL"):
            raise
        pytest.skip(str(error))
    text = "On Tuesday, a spokesman told of the violins, the cellos, and the orchestra."
    plain = {row["term"]: row["weight"] for row in heating.keyphrases(text=text).to_pylist()}
    rows = heating.keyphrases(text=["", text], embed="Xenova/all-MiniLM-L6-v2").to_pylist()
    gain = {row["term"]: row["weight"] / plain[row["term"]] for row in rows}
    assert min(gain["orchestra"], gain["violins"]) > 1.3 * gain["tuesday"]
    assert [row["weight"] for row in rows] == sorted((row["weight"] for row in rows), reverse=True)
    with pytest.raises(collodb.UsageError, match=r"tokenizer\.json"):
        heating.keyphrases(text=text, embed=str(heating.path.parent))
