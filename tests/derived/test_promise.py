"""After any adds, replacements and removals, the views equal a naive recount."""

import random
from collections import Counter

import numpy as np
import pytest
import reference

from collodb.derived import arrays, blocks, counts, kinds, ledger, postings, tiers
from collodb.ingestion import job


def one_by_one(weighed, _, grouped=kinds.grouped):
    return grouped(weighed, 0)


def assert_equals_recount(index, texts, max_n):
    wanted = reference.counts(texts.values(), max_n)
    assert reference.ids(index) == sorted(texts)
    assert reference.stored(index) == wanted
    tables = reference.tables(texts.values(), max_n)
    scores = index.query("from scores order by ngram")
    found = scores.select(["ngram", "freq", "left_freq", "right_freq", "total", "llr"]).to_pylist()
    found = {row.pop("ngram"): tuple(row.values()) for row in found}
    assert {gram: row[:4] for gram, row in found.items()} == tables
    assert [row[4] for row in found.values()] == pytest.approx(
        [reference.llr(*tables[gram]) for gram in found], abs=1e-9
    )
    asked = [*tables, "no such", "wine"]
    assert index.query("from lookup(?) order by ngram", [asked]) == scores
    stop = {"the", "of", "for", "a", "and", "42"}
    listed = {
        gram
        for gram, (o, left, right, total) in tables.items()
        if o >= 3 and o * total > left * right and not stop & {gram.split()[0], gram.split()[-1]}
    }
    assert set(index.query("from collocations")["ngram"].to_pylist()) == listed
    for floor in (2, 4, 9):
        sql = f"""
            with keys as (from _collodb.counts(1))
            select freq, 1 from _collodb.counts({floor})
            union all select freq, 2 from _collodb.counts_of(keys, {floor})
            order by 2, 1"""
        frequent = sorted(o for o, *_ in tables.values() if o >= floor)
        assert index.query(sql)["freq"].to_pylist() == frequent * 2
    held = index.query(
        "select doc_id, words.word, postings.freq from _collodb.postings "
        "join _collodb.words on id = postings.word join _collodb.documents using (doc)"
    )
    assert sorted(zip(*held.to_pydict().values(), strict=True)) == sorted(
        (name, word, freq)
        for name, text in texts.items()
        for word, (freq, _) in reference.counts([text], 1).items()
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_changes(index, seed, monkeypatch):
    rng = random.Random(seed)
    max_n, texts = 2 + seed % 4, {}
    index.add([], max_n=max_n, language="en")
    with index:
        for _ in range(9):
            with monkeypatch.context() as patch:
                # Small sizes make many batches, commits, slices and runs out of a small corpus.
                patch.setattr(tiers, "SLICE", rng.choice([256, 1 << 20]))
                patch.setattr(tiers, "PENDING", rng.choice([0, 0, 1 << 20]))
                patch.setattr(tiers, "SHARE", rng.choice([0.3, 50, 50]))
                patch.setattr(counts, "RANGE", rng.choice([30, 1 << 20]))
                patch.setattr(blocks, "SIZE", rng.choice([100, 1 << 20]))
                for module in (ledger, postings):
                    patch.setattr(module, "SMALL", rng.choice([1, 1 << 20]))
                patch.setattr("collodb.sources.rows.BATCH_DOCUMENTS", rng.choice([2, 1000]))
                patch.setattr(job, "PATIENCE", rng.choice([0, 20]))
                patch.setattr(kinds, "grouped", rng.choice([kinds.grouped, one_by_one]))
                if texts and rng.random() < 0.35:
                    leaving = rng.sample(sorted(texts), rng.randint(1, len(texts)))
                    assert index.remove(leaving).removed == len(leaving)
                    texts = {name: texts[name] for name in texts if name not in leaving}
                else:
                    new = {
                        f"d{rng.randrange(25)}": reference.text(rng, 40, reference.FOREIGN)
                        for _ in range(8)
                    }
                    rows = [{"id": name, "text": text} for name, text in new.items()]
                    summary = index.add(rows, replace=True, threads=rng.randint(1, 3))
                    assert summary.added == len(new.keys() - texts.keys())
                    texts |= new
            if rng.random() < 0.15:
                index.compact()
            assert_equals_recount(index, texts, max_n)
    assert index.check().to_pylist() == []


def test_a_large_add_leaves_the_base_and_the_larger_runs_alone(index, monkeypatch):
    monkeypatch.setattr(tiers, "PENDING", 0)
    rng = random.Random(0)
    texts = [
        " ".join(f"w{rng.randrange(60)}" for _ in range(size)) for size in (9000, 900, 90, 200)
    ]

    def runs():
        sql = "select run, count(*) from _collodb.parts() group by run order by run"
        return dict(zip(*index.query(sql).to_pydict().values(), strict=True))

    seen = [index.add(text) and runs() for text in texts]
    assert [list(found) for found in seen] == [[0], [0, 1], [0, 1, 2], [0, 1, 2]]
    assert seen[3][0] == seen[0][0] and seen[3][1] == seen[1][1] and seen[3][2] > seen[2][2]
    assert reference.stored(index) == reference.counts(texts)


@pytest.mark.parametrize("largest", [50, 2**22, 2**31 - 2])
@pytest.mark.parametrize("n", [1, 2, 5])
def test_keys_are_exact_for_any_vocabulary(largest, n):
    rng = np.random.default_rng(largest)
    # Ids that differ only in their high bits would collide in a truncated key.
    ids = np.array([1, 2, largest // 2 + 1, largest - 1, largest], np.int32)
    columns = list(rng.choice(ids, (n, 4000)))
    rows = list(zip(*columns, strict=True))
    order, is_new = arrays.sort_rows(columns)
    assert order.tolist() == sorted(range(4000), key=rows.__getitem__)
    assert [rows[place] for place in order[is_new]] == sorted(set(rows))
    distinct, freq = arrays.distinct_rows(columns)
    found = zip(zip(*distinct, strict=True), freq, strict=True)
    assert list(found) == sorted(Counter(rows).items())
