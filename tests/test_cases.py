"""Small inputs with their right answers; most are faults that users met in other tools."""

import json
from pathlib import Path

import pytest
import reference

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, index, cli, write_jsonl):
    documents = [{"id": i, "text": text} for i, text in enumerate(case["documents"])]
    cli("ingest", index.path, write_jsonl("case.jsonl", documents), *case.get("options", []))
    with index:
        counts = reference.stored(index)
        scores = {row["ngram"]: row for row in index.query("from scores").to_pylist()}
        listed = {gram for n in (2, 3) for gram in index.top(n, limit=0)["ngram"].to_pylist()}
        assert listed == set(index.query("from collocations where n <= 3")["ngram"].to_pylist())
        if "tokens" in case:
            assert index.info()["tokens"].to_pylist() == [case["tokens"]]
    for phrase, wanted in case.get("freq", {}).items():
        assert counts.get(phrase, (0,))[0] == wanted, phrase
    for phrase, wanted in case.get("scores", {}).items():
        for name, value in wanted.items():
            assert scores[phrase][name] == (value and pytest.approx(value, rel=1e-5)), name
    assert listed >= set(case.get("listed", []))
    assert not listed & set(case.get("unlisted", []))
