import math
from collections import Counter, defaultdict

import pytest
from explore import treebank

from collodb.analysis import sketches
from collodb.errors import UsageError


def oracle(sentences, word, pos=None):
    links = list(treebank.links(sentences))
    anywhere = Counter(other.lemma for _, _, other, _ in links)
    own = [link for link in links if link[0].lemma == word and pos in (None, link[0].pos)]
    in_relation, wordings = Counter(name for _, name, _, _ in own), defaultdict(Counter)
    for _, name, other, wording in own:
        wordings[name, other.lemma][wording] += 1
    return {
        (name, other): (
            seen.total(),
            pytest.approx(14 + math.log2(2 * seen.total() / (in_relation[name] + anywhere[other]))),
            min(seen, key=lambda wording: (-seen[wording], len(wording.split()), wording)),
        )
        for (name, other), seen in wordings.items()
    }


def keyed(rows):
    return {(r["relation"], r["collocate"]): (r["freq"], r["log_dice"], r["wording"]) for r in rows}


@pytest.mark.parametrize("scheme", ["ud", "spacy"])
@pytest.mark.parametrize(("word", "pos"), [("decision", None), ("plan", "VERB"), ("final", None)])
def test_equals_the_oracle(parsed, scheme, word, pos):
    index, sentences, _ = parsed[scheme]
    found = index.sketch(word, pos=pos, min_freq=1, limit=0, all_words=True).to_pylist()
    assert keyed(found) == oracle(sentences, word, pos) != {}


def test_where_and_the_macro(parsed, plain_sql):
    index, sentences, _ = parsed["ud"]
    found = index.sketch("Took", where="doc_id < 'd06'", limit=0, all_words=True).to_pylist()
    assert keyed(found) == oracle([s for s in sentences if s.doc < "d06"], "take")
    found = plain_sql(index, "from sketch('plans', pos := 'noun', all_words := true)")
    assert keyed(found) == oracle(sentences, "plan", "NOUN")


def test_pronouns_are_left_out_and_each_row_leads_to_its_lines(parsed):
    index = parsed["spacy"].index
    rows = index.sketch("take", limit=1).to_pylist()
    assert len({row["relation"] for row in rows}) == len(rows) >= 6
    assert {"it", "they"}.isdisjoint(index.sketch("take", limit=0)["collocate"].to_pylist())
    for row in rows:
        near = {"near": row["collocate"], "relation": row["relation"]}
        lines = index.kwic("take", **near, left=0, right=0, limit=0).to_pylist()
        assert len(lines) == row["freq"]
        assert all(row["collocate"] in line["left"] + line["right"] for line in lines)
    wanted = oracle(parsed["spacy"].rows, "plan", "NOUN")["modifier", "new"][0]
    lines = index.kwic('[lemma="plan" & pos="NOUN"]', near="new", relation="modifier", limit=0)
    assert len(lines) == wanted


def test_against(parsed):
    index, sentences, _ = parsed["ud"]
    own, other = oracle(sentences, "take"), oracle(sentences, "make")
    rows = index.sketch("take", against="make", relation="object", all_words=True).to_pylist()
    assert {r["collocate"]: (r["freq"], r["against_freq"]) for r in rows} == {
        key[1]: (own.get(key, [0])[0], other.get(key, [0])[0])
        for key in own | other
        if key[0] == "object"
    }
    leads = [(row["log_dice"] or 0) - (row["against_log_dice"] or 0) for row in rows]
    assert leads == sorted(leads, reverse=True)


def test_a_relation_across_the_corpus(parsed):
    index, sentences, _ = parsed["ud"]
    rows = index.top(relation="particle", measure="freq", min_freq=1).to_pylist()
    wanted = {verb: oracle(sentences, verb)["particle", "up"] for verb in treebank.VERBS}
    assert {r["ngram"]: (r["freq"], r["wording"]) for r in rows} == {
        f"{verb} up": (freq, wording) for verb, (freq, _, wording) in wanted.items()
    }
    row = index.top(relation="on ...", measure="log_dice", min_freq=1).to_pylist()[0]
    assert row["ngram"] == f"{row['word']} on {row['collocate']}"
    assert row["log_dice"] == oracle(sentences, row["word"])["on ...", row["collocate"]][1]


def test_refusals_and_empty_results(parsed, built, caplog):
    with pytest.raises(UsageError, match="--annotate MODEL"):
        built.sketch("market")
    index = parsed["ud"].index
    with pytest.raises(UsageError, match="Choose from: object, object of"):
        index.sketch("take", relation="obj")
    with pytest.raises(UsageError, match="The tags are: ADJ"):
        index.sketch("take", pos="VB")
    assert not index.sketch("decisoin")
    assert "Did you mean 'decision'" in caplog.text


def test_the_tokens_view(parsed, plain_sql):
    index, sentences, _ = parsed["spacy"]
    wanted = []
    for _, tokens, _ in sentences:
        places = [0, *(nth for nth, token in enumerate(tokens, 1) if token.pos != "PUNCT")]
        for position, t in enumerate((tokens[place - 1] for place in places[1:]), 1):
            head = places.index(int(t.head))
            wanted.append((position, t.form.lower(), t.lemma, t.pos, head, t.label))
    sql = (
        "select position, form, lemma, pos, head, relation from tokens order by doc_id, sentence, 1"
    )
    assert [tuple(row.values()) for row in plain_sql(index, sql)] == wanted


def test_the_default_floor_rises_with_the_evidence(parsed, monkeypatch):
    index, sentences, _ = parsed["ud"]
    monkeypatch.setattr(sketches, "FLOORS", (1, 2, 10**6))
    wanted = oracle(sentences, "decision")
    found = keyed(index.sketch("decision", limit=0, all_words=True).to_pylist())
    assert found == {key: row for key, row in wanted.items() if row[0] >= 3} != wanted
