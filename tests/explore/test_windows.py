import math
import random

import pytest
from explore import naive

from collodb.errors import UsageError


def attracted(rows, window):
    tables = naive.pair_tables(rows, window)
    return {pair: row for pair, row in tables.items() if row["freq"] > row["expected"]}


@pytest.mark.parametrize("window", [1, 4])
def test_equals_the_oracle(corpus, assert_rows, window):
    found = corpus.index.top(window=window, min_freq=1, limit=0, all_words=True, where=corpus.where)
    assert_rows(found.to_pylist(), "ngram", attracted(corpus.rows, window))


def test_ranking_by_doc_freq(changed, assert_rows):
    wanted = attracted(changed.rows, 5)
    listed = [p for p in wanted if wanted[p]["freq"] >= 3 and not naive.STOP & set(p.split())]
    best = sorted(listed, key=lambda pair: (-wanted[pair]["doc_freq"], pair))[:30]
    found = changed.index.top(window=5, measure="doc_freq", limit=30).to_pylist()
    assert [row["ngram"] for row in found] == best
    assert_rows(found, "ngram", {pair: wanted[pair] for pair in best})


def test_spread_of_the_pairs_that_hold_a_stop_word(changed, assert_rows):
    wanted = {}
    for pair, row in attracted(changed.rows, 4).items():
        words = set(pair.split())
        if row["freq"] >= 3 and words & naive.STOP == {"for"}:
            t_score = (row["freq"] - row["expected"]) / math.sqrt(row["freq"])
            steady = 1 - row["sd_offset"] ** 2 / 1.25
            wanted[pair] = row | {"spread": t_score * min(row["mean_offset"] - 1, 1) * steady}
    found = changed.index.top(window=4, measure="spread", word="for", limit=0).to_pylist()
    assert_rows(found, "ngram", wanted)


def test_spread_prefers_a_steady_gap(index):
    rng = random.Random(0)

    def filler(size):
        return [f"w{rng.randrange(300)}x" for _ in range(size)]

    shapes = [("knock", (2, 2), "door"), ("stock", (0, 0), "market"), ("tea", (0, 4), "cake")]
    index.add([], language="en")
    index.add(
        " ".join([*filler(6), first, *filler(rng.randint(*gap)), second, *filler(6)])
        for first, gap, second in shapes * 40
    )
    best, second = index.top(window=5, measure="spread", limit=2).to_pylist()
    assert (best["ngram"], best["mean_offset"], best["sd_offset"]) == ("knock door", 3, 0)
    assert best["spread"] > 3 * second["spread"]
    passed = index.top(window=5, alpha=0.01)["ngram"].to_pylist()
    assert sorted(passed) == ["knock door", "stock market", "tea cake"]


def test_a_pair_can_be_commoner_than_its_word(index):
    index.add(["ring bell bell bell. some other words here"])
    assert "ring bell" in index.top(window=3)["ngram"].to_pylist()


def test_macro_works_without_collodb(changed, plain_sql, assert_rows):
    found = plain_sql(changed.index, "from pairs(3, min_freq := 1, all_words := true)")
    assert_rows(found, "ngram", naive.pair_tables(changed.rows, 3))


@pytest.mark.parametrize(
    "options",
    [
        {"window": 0},
        {"window": 1, "measure": "spread"},
        {"window": 3, "n": 3},
        {"window": 3, "kind": "open"},
    ],
)
def test_bad_options(built, options):
    with pytest.raises(UsageError, match="--window"):
        built.top(**options)
