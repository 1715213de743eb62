import pytest

import collodb

TEXT = "The heat pumps are the state of play. A heat pump, a gas boiler and vitamin A. "


def everywhere(index):
    """What each command lists or joins."""
    return [
        set(index.terms(limit=0)["term"].to_pylist()),
        set(index.keyphrases(limit=0)["term"].to_pylist()),
        set(index.query("from document_terms")["term"].to_pylist()),
        {word.strip(".,").lower().replace("_", " ") for word in index.tag(TEXT).split()},
    ]


def test_decisions_hold_everywhere_until_they_are_undone(index, cli, tmp_path):
    index.add([TEXT * 3, "It is all in the way that we do it."])
    assert all("heat pump" in found or "heat pumps" in found for found in everywhere(index))
    (tmp_path / "junk.txt").write_text("# not terms\nHeat Pumps\n")
    cli("phrases", index.path, "--block", tmp_path / "junk.txt")
    assert index.phrases(allow=["vitamin a"]).to_pylist() == [
        {"phrase": "vitamin a", "decision": "allowed"},
        {"phrase": "heat pumps", "decision": "blocked"},
    ]
    for found in everywhere(index):
        assert {"vitamin a", "gas boiler"} <= found
        assert not {"heat pump", "heat pumps"} & found
    assert "heat pumps" not in index.top(min_freq=1, limit=0)["ngram"].to_pylist()

    assert index.phrases(block=["vitamin a"], undo=["heat pumps"]).to_pylist() == [
        {"phrase": "vitamin a", "decision": "blocked"}
    ]
    assert "heat pump" in index.terms()["term"].to_pylist()
    assert "heat pump" not in index.terms(extra_stopwords=["heat pump"])["term"].to_pylist()
    with pytest.raises(collodb.UsageError, match="both"):
        index.phrases(block=["a b"], allow=["A B"])
    with pytest.raises(collodb.UsageError, match="punctuation"):
        index.phrases(block=["apples, pears"])
    assert len(index.phrases()) == 1
    assert len(index.phrases(reset=True)) == 0
