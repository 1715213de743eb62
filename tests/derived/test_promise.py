"""After any adds, replacements and removals, the views equal a naive recount."""

import random

import numpy as np
import pytest
import reference

from collodb.derived import commit, counting, streams, tiers
from collodb.ingestion import job


def one_by_one(weighed, _, grouped=commit.grouped):
    return grouped(weighed, 0)


def assert_equals_recount(index, texts, max_n):
    assert reference.ids(index) == sorted(texts)
    assert reference.stored(index) == reference.counts(texts.values(), max_n)
    tables = reference.tables(texts.values(), max_n)
    scores = index.query("select ngram, freq, left_freq, right_freq, total, llr from scores")
    found = {row.pop("ngram"): tuple(row.values()) for row in scores.to_pylist()}
    assert {gram: row[:4] for gram, row in found.items()} == tables
    assert [row[4] for row in found.values()] == pytest.approx(
        [reference.llr(*tables[gram]) for gram in found], abs=1e-9
    )
    stop = {"the", "of", "for", "a", "and", "42"}
    listed = {
        gram
        for gram, (o, left, right, total) in tables.items()
        if o >= 3 and o * total > left * right and not stop & {gram.split()[0], gram.split()[-1]}
    }
    assert set(index.query("from collocations")["ngram"].to_pylist()) == listed


@pytest.mark.parametrize("seed", range(6))
def test_any_sequence_of_changes(index, seed, monkeypatch):
    rng = random.Random(seed)
    max_n, texts = 2 + seed % 4, {}
    index.add([], max_n=max_n, language="en")
    with index:
        for _ in range(12):
            with monkeypatch.context() as patch:
                # Small sizes make many batches, commits and slices out of a small corpus.
                patch.setattr(tiers, "SLICE", rng.choice([256, 1 << 20]))
                patch.setattr(streams, "BLOCK", rng.choice([100, 1 << 20]))
                patch.setattr("collodb.sources.rows.BATCH_DOCUMENTS", rng.choice([2, 1000]))
                patch.setattr(job, "PATIENCE", rng.choice([0, 20]))
                patch.setattr(commit, "grouped", rng.choice([commit.grouped, one_by_one]))
                # Leave the changes pending, as a kill would; or merge them at once.
                for step in rng.choice([(), (), ("absorb",), ("absorb", "settle")]):
                    patch.setattr(tiers, step, lambda *_, **__: None)
                if texts and rng.random() < 0.35:
                    leaving = rng.sample(sorted(texts), rng.randint(1, len(texts)))
                    assert index.remove(leaving).removed == len(leaving)
                    texts = {name: texts[name] for name in texts if name not in leaving}
                else:
                    new = {f"d{rng.randrange(25)}": reference.text(rng) for _ in range(8)}
                    rows = [{"id": name, "text": text} for name, text in new.items()]
                    summary = index.add(rows, replace=True, threads=rng.randint(1, 3))
                    assert summary.added == len(new.keys() - texts.keys())
                    texts |= new
            if rng.random() < 0.15:
                index.compact()
            assert_equals_recount(index, texts, max_n)
    assert index.check().to_pylist() == []


@pytest.mark.parametrize("largest", [50, 2**22, 2**31 - 2])
def test_keys_are_exact_for_any_vocabulary(largest):
    rng = np.random.default_rng(largest)
    # Ids that differ only in their high bits would collide in a truncated key.
    ids = np.array([1, 2, largest // 2 + 1, largest - 1, largest], np.int32)
    columns, documents = list(rng.choice(ids, (5, 4000))), rng.integers(0, largest, 4000) % 7 << 20
    found = counting.tally(columns, documents, np.ones(4000, bool))
    wanted = {}
    for *gram, document in zip(*columns, documents, strict=True):
        wanted.setdefault(tuple(gram), []).append(document)
    for counts, times in ((found, 1), (counting.combine(found, found), 2)):
        assert list(zip(*counts.words, counts.freq, counts.doc_freq, strict=True)) == [
            (*gram, times * len(places), times * len(set(places)))
            for gram, places in sorted(wanted.items())
        ]
