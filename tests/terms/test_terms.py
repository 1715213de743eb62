import math

import duckdb
import pytest
import reference
from terms.naive import Corpus

import collodb
from collodb.terms import terms

FRENCH = [
    "L'état civil est tenu par la commune. Un acte d'état civil est remis à la cour d'appel.",
    "Un état civil est modifié par les cours d'appel, ou par la cour de cassation.",
    "La cour de cassation a lu l'arrêt de la cour d'appel.",
]


def by_term(table, *columns):
    return {row["term"]: tuple(row[name] for name in columns) for row in table.to_pylist()}


@pytest.fixture(scope="module")
def listed(heating):
    return heating.terms(limit=0)


def test_terms_equal_the_oracle(listed, texts):
    wanted = Corpus(texts).terms()
    found = by_term(listed, "freq", "doc_freq", "variants", "score")
    assert {term: row[:3] for term, row in found.items()} == {t: r[:3] for t, r in wanted.items()}
    assert {t: r[3] for t, r in found.items()} == pytest.approx(
        {t: r[3] for t, r in wanted.items()}
    )
    assert found["heat pump"][2] == ["heat pumps", "heat-pump"]
    assert "york times" not in found


def test_the_view_works_in_plain_duckdb_and_agrees(heating, listed):
    columns = ["term", "n", "freq", "doc_freq", "score", "kind", "variants"]
    with duckdb.connect(heating.path, read_only=True) as plain:
        view = plain.sql("from terms order by score desc, term").to_arrow_table().to_pylist()
    assert [{c: row[c] for c in columns} for row in view] == listed.select(columns).to_pylist()
    llr = by_term(heating.terms("llr", limit=0), "llr")
    for row in view:
        table = (row[name] for name in ("freq", "left_freq", "right_freq", "total"))
        assert llr[row["term"]][0] == pytest.approx(reference.llr(*table))


@pytest.mark.parametrize(("rare", "limit"), [(5, 1), (4, 3), (50, 3), (3, 30)])
def test_the_frequent_phrases_give_the_same_first_rows(heating, listed, monkeypatch, rare, limit):
    monkeypatch.setattr(terms, "RARE", rare)
    if limit <= 3:
        monkeypatch.delattr(terms.concepts, "load_all")
    assert heating.terms(limit=limit).to_pylist() == listed.to_pylist()[:limit]


def test_kwic_finds_a_term_and_its_variants_as_often(heating, listed):
    for term, (freq, variants) in by_term(listed[:3], "freq", "variants").items():
        assert sum(len(heating.kwic(form, limit=0)) for form in (term, *variants)) == freq


def test_a_text_is_tagged_by_its_own_part_of_the_list(heating, texts):
    with heating._reading() as session:
        whole = terms.phrase_list(session, 3, 0.1)
        own = terms.joinable(session, ["The gas boiler, and heat pumps in New York Times."], 3, 0.1)
    assert own == [phrase for phrase in whole if phrase in own]
    assert {"gas boiler", "gas boilers", "heat pumps", "new york times"} <= set(own) < set(whole)
    assert "york times" not in whole


def test_c_value_follows_its_definition(heating):
    found = by_term(heating.terms("c_value", min_freq=2, limit=0), "freq", "variants", "c_value")
    for term, (freq, variants, value) in found.items():
        around = [
            row[0]
            for other, row in found.items()
            if any(f" {f} " in f" {other} " for f in (term, *variants) if " " in f and f != other)
        ]
        nested = sum(around) / len(around) if around else 0
        assert value == pytest.approx(math.log2(len(term.split())) * (freq - nested))


def test_a_subcorpus_and_a_removal_equal_a_fresh_index(heating, index, texts):
    rows = [{"id": f"d{i:02}", "text": text, "half": i % 2} for i, text in enumerate(texts)]
    index.add(rows[::-1])
    index.remove(where="half = 1")
    for method in ("terms", "keyphrases"):
        wanted = getattr(heating, method)(where="half = 0", limit=0)
        assert getattr(index, method)(limit=0).to_pylist() == wanted.to_pylist()


def test_french_elisions_plurals_and_fragments(index):
    index.add([*FRENCH, "Le gaz à effet de serre monte. On émet un gaz à effet de serre."])
    found = by_term(index.terms(min_freq=2), "freq", "doc_freq", "kind", "written", "variants")
    assert found == {
        "état civil": (3, 2, "open", "état civil", []),
        "cour d'appel": (3, 3, "compositional", "cour d'appel", ["cours d'appel"]),
        "cour de cassation": (2, 2, "compositional", "cour de cassation", []),
        "effet de serre": (2, 1, "compositional", "effet de serre", []),
    }
    assert len(index.kwic("état civil")) == 3
    index.add(["C'est un gaz à effet."])
    assert "gaz à effet" in index.terms()["term"].to_pylist()


def test_the_start_of_a_singular_and_a_plural_is_a_fragment(index):
    index.add(["It is an offshore wind farm. They are offshore wind farms."] * 5)
    assert by_term(index.terms(), "freq") == {"offshore wind farm": (10,)}


def test_a_glossary_has_spellings_acronyms_and_examples(index):
    good = "The World Bank lends money to many of the poorer countries of the world."
    index.add(
        [
            {
                "id": "a",
                "text": "Ask the World Bank (WB). See a wind farm (below), or the world bank",
            },
            {
                "id": "b",
                "text": f"{good} Wind farms pay. The US economy grew, and a wind farm too.",
            },
            {"id": "c", "text": "Write to jo@mail.example today, or see https://t.example/x7 now."},
        ]
    )
    found = by_term(index.terms(examples=True, limit=0), "written", "acronym", "example", "doc_id")
    assert found["world bank"] == ("World Bank", "WB", good, "b")
    assert found["wind farm"][:2] == ("wind farm", None)
    assert found["US economy"][0] == "US economy"
    assert not any("example" in term for term in [*found, *index.keyphrases()["term"].to_pylist()])


def test_each_language_of_a_mixed_corpus_has_its_own_function_words(index):
    index.add(
        ["We left it in the car park, and the car park was full of them."]
        + ["Il est parti car il pleut, car le chef de la gare est dans la ville."] * 3
    )
    found = index.terms(min_freq=2)["term"].to_pylist()
    assert "car park" in found
    assert not {"de la", "parti car", "la gare"} & set(found)
    english, french = (
        index.keyphrases(text=t)["term"].to_pylist()
        for t in ("It is a car.", "Car il est en ville.")
    )
    assert (english, french) == (["car"], ["ville"])


def test_single_words_are_set_against_general_language_or_a_reference(index, heating):
    index.add(["The rotor and the people. The rotors of the people. The people, a nacelle."] * 20)
    found = index.terms(n=1)
    assert by_term(found, "freq", "variants")["rotor"] == (40, ["rotors"])
    assert found["term"].to_pylist() == ["nacelle", "rotor", "people"]
    assert index.terms(n=1, reference=heating.path)["term"].to_pylist()[::2] == ["people", "rotor"]
    with pytest.raises(collodb.UsageError, match="-n 1"):
        index.terms(reference=heating.path)


def test_a_term_in_many_documents_has_exact_counts_and_no_slips(index, monkeypatch):
    forms = ["the North Seas", "the North Sea", "the North Sea, north seas", "the North Sea"]
    index.add([*(f"We saw {forms[i % 4]}, {i}." for i in range(800)), "We saw the nor th sea."])
    columns = ("freq", "doc_freq", "variants")
    wanted = (1000, 800, ["north seas"])
    assert by_term(index.query("from terms"), *columns)["north sea"] == wanted
    assert by_term(index.terms("doc_freq", limit=1), *columns) == {"north sea": wanted}
    monkeypatch.setattr(terms, "RARE", 20)
    monkeypatch.delattr(terms.concepts, "load_all")
    best = index.terms(limit=1)
    assert by_term(best, *columns, "written") == {"north sea": (*wanted, "North Sea")}


def test_tags_choose_and_rank_terms(index, tmp_path):
    def sentence(*pairs):
        lines = (f"{i}\t{w}\t{w}\t{t}\t_\t_\t_\t_\t_\t_\n" for i, (w, t) in enumerate(pairs, 1))
        return "".join(lines) + "\n"

    tagged = sentence(("blick", "ADJ"), ("zorps", "NOUN")) + sentence(
        ("aleck", "NOUN"), ("zarps", "VERB")
    )
    (tmp_path / "a.conllu").write_text(tagged * 3)
    index.ingest(tmp_path / "a.conllu")
    assert index.terms()["term"].to_pylist() == ["blick zorps", "aleck zarps"]
    assert index.terms(pos="NOUN VERB")["term"].to_pylist() == ["aleck zarps"]


@pytest.mark.parametrize(
    ("options", "text", "term"),
    [
        ({"keep_case": True}, "The Red Cross is here. For the Red Cross.", "Red Cross"),
        (
            {"normalize": "stem", "language": "en"},
            "The interest rates. An interest rate. Our interest rates. A rate, a rate.",
            "interest rates",
        ),
        ({"normalize": "lemma", "language": "fr"}, " ".join(FRENCH), "état civil"),
        ({"max_n": 5}, "The law of the sea. It is the law of the sea.", "law of the sea"),
        ({"max_n": 2}, "The red wine. It is red wine.", "red wine"),
        ({}, "我们的经济发展。他们的经济发展。", "经济 发展"),
        ({}, "Это права человека, и это права человека.", "права человека"),
    ],
)
def test_other_settings_and_languages(index, options, text, term):
    index.add([text, "."], **options)
    assert term in index.terms()["term"].to_pylist()
    assert term in index.keyphrases()["term"].to_pylist()
    assert term in index.keyphrases(text=text)["term"].to_pylist()
    assert term.replace(" ", "_").lower() in index.tag(text, min_freq=2).lower()


def test_an_index_of_single_words_and_an_empty_one(index):
    index.add([{"id": "a", "text": "red wine, red wine"}], max_n=1)
    assert set(index.keyphrases()["term"].to_pylist()) == {"red", "wine"}
    with pytest.raises(collodb.UsageError, match="rebuild"):
        index.terms()
    index.remove("a")
    index.rebuild(max_n=3)
    assert len(index.terms(examples=True)) == len(index.terms(n=1)) == len(index.keyphrases()) == 0
    assert len(index.keyphrases(text="")) == len(index.keyphrases(text=[])) == 0
    assert index.keyphrases(text="the red wine")["term"][0].as_py() == "red wine"
