"""Under `distinct_sentences`, a sentence counts once, in the first document by id that has it."""

import random

import pytest
import reference

import collodb

SENTENCES = ["red wine", "Red, wine", "the stock market", "cure for cancer", "old door", "big red"]


def once(texts):
    seen, kept = set(), []
    for name in sorted(texts):
        own = []
        for sentence in texts[name].split(". "):
            if (words := tuple(reference.grams(sentence, 1))) not in seen:
                seen.add(words)
                own.append(sentence)
        kept.append(". ".join(own))
    return reference.counts(kept)


def rows(texts):
    return [{"id": name, "text": text, "odd": int(name) % 2} for name, text in texts.items()]


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_changes(index, seed, tmp_path):
    rng, texts = random.Random(seed), {}
    index.add([], distinct_sentences=True)
    for _ in range(8):
        if texts and rng.random() < 0.4:
            leaving = min(texts)
            index.remove(leaving)
            del texts[leaving]
        else:
            drawn = (". ".join(rng.choices(SENTENCES, k=rng.randint(1, 3))) for _ in range(3))
            new = {str(rng.randrange(10)): text for text in drawn}
            index.add(rows(new), replace=True)
            texts |= new
        assert reference.stored(index) == once(texts)
    odd = {name: text for name, text in texts.items() if int(name) % 2}
    assert reference.stored(index, where="odd = 1") == once(odd)
    assert not index.check()
    merged = collodb.Index(tmp_path / "merged.duckdb")
    merged.merge(index.path)
    assert reference.stored(merged) == once(texts)
    index.rebuild(distinct_sentences=False)
    assert reference.stored(index) == reference.counts(texts.values())
