import math
from collections import Counter

import duckdb
import pytest
import reference

import collodb

STOP = {"the", "of", "for", "a", "and", "42"}
FRENCH = [
    "L'état civil est tenu par la commune. Un acte d'état civil est remis à la cour d'appel.",
    "Un état civil est modifié par la cour d'appel, ou par la cour de cassation.",
    "La cour de cassation a lu l'arrêt.",
]


def by_term(table, *columns):
    return {row["term"]: tuple(row[name] for name in columns) for row in table.to_pylist()}


def is_candidate(gram):
    shape = "".join(
        {"the": "d", "a": "d", "42": "x"}.get(w, "l" if w in STOP else "c") for w in gram.split()
    )
    return shape in ("c", "cc", "ccc", "clc")


def test_terms_are_the_candidates_above_chance_that_are_no_fragments(built, rows):
    texts = [row["text"] for row in rows]
    counts, tables = reference.counts(texts), reference.tables(texts)
    longer = {
        (part, counts[gram][0])
        for gram in counts
        if gram.count(" ") == 2 and not STOP & set(gram.split())
        for part in (gram.partition(" ")[2], gram.rpartition(" ")[0])
    }
    wanted = {
        gram: counts[gram]
        for gram, (o, left, right, total) in tables.items()
        if is_candidate(gram) and o >= 2 and o * total > left * right and (gram, o) not in longer
    }
    assert by_term(built.terms(limit=0), "freq", "doc_freq") == wanted
    for term, (llr,) in by_term(built.terms("llr", limit=0), "llr").items():
        assert llr == pytest.approx(reference.llr(*tables[term]))
    assert set(built.terms(limit=5)["term"].to_pylist()) >= {"stock market", "red wine"}


def test_c_value_follows_its_definition(built):
    found = by_term(built.terms("c_value", limit=0), "freq", "c_value")
    for term, (freq, value) in found.items():
        around = [
            f for other, (f, _) in found.items() if other != term and f" {term} " in f" {other} "
        ]
        nested = sum(around) / len(around) if around else 0
        assert value == pytest.approx(math.log2(len(term.split())) * (freq - nested))


def test_a_fragment_becomes_a_term_once_it_stands_alone(index):
    index.add(["I read the New York Times.", "The New York Times is here.", "It is in New York."])
    assert set(index.terms()["term"].to_pylist()) == {"new york times", "new york"}
    index.add(["Those were the York times."])
    assert "york times" in index.terms()["term"].to_pylist()


def test_leading_elisions_are_pooled_and_inner_ones_stay(index):
    index.add(FRENCH)
    assert by_term(index.terms(), "freq", "doc_freq", "kind") == {
        "état civil": (3, 2, "open"),
        "cour d'appel": (2, 2, "compositional"),
        "cour de cassation": (2, 2, "compositional"),
    }
    found = index.query("select term, sum(freq)::int as freq from document_terms group by all")
    assert by_term(found, "freq").items() >= {"état civil": (3,), "arrêt": (1,)}.items()


def test_document_terms_in_plain_duckdb_match_a_recount(built, rows):
    wanted = Counter(
        (row["id"], gram)
        for row in rows
        for n in (1, 2, 3)
        for gram in reference.grams(row["text"], n)
        if is_candidate(gram)
    )
    with duckdb.connect(built.path, read_only=True) as plain:
        found = plain.sql("select doc_id, term, freq from document_terms where weight > 0")
        assert sorted(found.fetchall()) == sorted((*key, freq) for key, freq in wanted.items())
        best = plain.sql("select term from terms order by score desc, term limit 20").fetchall()
    assert [term for (term,) in best] == built.terms()["term"].to_pylist()


def test_keyphrases_are_the_best_rows_of_the_view_however_they_are_asked_for(built, rows):
    view = built.query("from document_terms order by doc_id, weight desc, term").to_pylist()
    assert built.keyphrases(limit=0).to_pylist() == view
    for row in sorted(rows, key=lambda row: len(row["text"]))[10::19]:
        best = [found for found in view if found["doc_id"] == row["id"]][:10]
        assert len(best) == 10
        assert built.keyphrases(row["id"]).to_pylist() == best
        as_new = built.keyphrases(text=row["text"]).to_pylist()
        assert as_new == [found | {"doc_id": "1"} for found in best]


def test_new_text_has_unseen_words_and_is_not_added(built, cli):
    before = built.info().to_pylist()
    text = "Whom did the quantum zorglub pay? 1999, the quantum zorglub."
    lines = cli("keyphrases", built.path, "-", "--format", "csv", stdin=text).stdout.splitlines()
    assert lines[1].startswith("1,quantum zorglub,2,")
    assert not any("whom" in line or "1999" in line for line in lines)
    assert built.info().to_pylist() == before
    assert "no document 'nope'" in cli("keyphrases", built.path, "nope", code=1).stderr


def test_a_subcorpus_and_a_removal_equal_a_fresh_index(index, rows, tmp_path):
    fresh = collodb.Index(tmp_path / "fresh.duckdb")
    fresh.add([row for row in reversed(rows) if row["year"] < 2003])
    index.add(rows)
    calls = [
        lambda i, **where: i.terms(limit=0, **where),
        lambda i, **where: i.keyphrases(**where),
        lambda i, **where: i.search("stock market cure", expand=True, **where),
    ]
    wanted = [call(fresh).to_pylist() for call in calls]
    assert [call(index, where="year < 2003").to_pylist() for call in calls] == wanted
    index.remove(where="year >= 2003")
    assert [call(index).to_pylist() for call in calls] == wanted


@pytest.mark.parametrize(
    ("options", "text", "term"),
    [
        ({"keep_case": True}, "The Red Cross is here. For the Red Cross.", "Red Cross"),
        (
            {"normalize": "stem", "language": "en"},
            "The interest rates. An interest rate. Our interest rates. A rate, a rate.",
            "interest rates",
        ),
        ({"normalize": "stem", "language": "fr"}, " ".join(FRENCH), "état civil"),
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
    assert len(index.search(f'"{term}"')) == 1
    assert term.replace(" ", "_").lower() in index.tag(text, min_freq=2).lower()


def test_an_index_of_single_words(index):
    index.add(["red wine, red wine"], max_n=1)
    assert set(index.keyphrases()["term"].to_pylist()) == {"red", "wine"}
    assert index.tag("red wine") == "red wine"
    with pytest.raises(collodb.UsageError, match="rebuild"):
        index.terms()


def test_an_empty_index(index, tmp_path):
    index.add([{"id": "a", "text": "red wine"}])
    index.remove("a")
    assert (
        len(index.terms()) == len(index.keyphrases()) == len(index.search("red", expand=True)) == 0
    )
    assert len(index.keyphrases(text="")) == len(index.keyphrases(text=[])) == 0
    assert index.keyphrases(text="the red wine")["term"][0].as_py() == "red wine"
    for kind in ("matrix", "synonyms", "elasticsearch", "phrases", "parquet"):
        assert all(file.exists() for file in index.export(kind, tmp_path / kind).files)
