import math

import pytest
from explore import naive

from collodb.errors import UsageError


def oracle(rows, phrase, left, right):
    found = naive.neighbours(rows, phrase, left, right)
    positions, total = sum(map(len, found.values())), naive.freq(rows, "*")
    hits = naive.freq(rows, phrase)
    return {
        word: naive.described(seen, positions, naive.freq(rows, word), total)
        | {"log_dice": 14 + math.log2(2 * len(seen) / (hits + naive.freq(rows, word)))}
        for word, seen in found.items()
    }


@pytest.mark.parametrize(
    ("phrase", "left", "right"),
    [
        ("market", 5, 5),
        ("new", 1, 7),
        ("stock market", 4, 0),
        ("cure * cancer", 6, 2),
        ("* for", 2, 2),
    ],
)
def test_equals_the_oracle(corpus, assert_rows, phrase, left, right):
    found = corpus.index.collocates(
        phrase, left=left, right=right, min_freq=1, limit=0, all_words=True, where=corpus.where
    )
    assert_rows(found.to_pylist(), "word", oracle(corpus.rows, phrase, left, right))


def test_floor_stop_words_and_order(changed, assert_rows):
    wanted = oracle(changed.rows, "market", 5, 5)
    wanted = {w: row for w, row in wanted.items() if row["freq"] >= 12 and w not in naive.STOP}
    found = changed.index.collocates("Market", measure="doc_freq", min_freq=12, limit=0).to_pylist()
    assert_rows(found, "word", wanted)
    assert [r["word"] for r in found] == sorted(wanted, key=lambda w: (-wanted[w]["doc_freq"], w))


def test_within_each_period(changed, assert_rows):
    options = {"by": "country", "min_freq": 1, "all_words": True, "measure": "log_dice"}
    found = changed.index.collocates("market", limit=0, **options).to_pylist()
    best = changed.index.collocates("market", limit=2, **options).to_pylist()
    ranked = changed.index.top(by="country", limit=2).to_pylist()
    for country in {row["country"] for row in changed.rows}:
        rows = [row for row in changed.rows if row["country"] == country]
        own = [row for row in found if row["country"] == country]
        assert_rows(own, "word", oracle(rows, "market", 5, 5))
        assert own == sorted(own, key=lambda row: (-row["log_dice"], row["word"]))
        assert [row for row in best if row["country"] == country] == own[:2]
        alone = changed.index.top(limit=2, where=f"country = '{country}'").to_pylist()
        assert [r for r in ranked if r["country"] == country] == [
            {"country": country} | row for row in alone
        ]


def test_a_position_counts_once_and_windows_end_with_the_sentence(index):
    index.add(["far away. cat, sees cat runs. far away"])
    found = index.collocates("cat", min_freq=1).to_pylist()
    assert [(r["word"], r["freq"], r["mean_offset"], r["left_freq"]) for r in found] == [
        ("runs", 1, 1, 2),
        ("sees", 1, 1, 2),
    ]


def test_macros_work_without_collodb(changed, plain_sql, assert_rows):
    sql = """from collocates('Stock market', "left" := 2, min_freq := 1, all_words := true)"""
    assert_rows(plain_sql(changed.index, sql), "word", oracle(changed.rows, "stock market", 2, 5))
    seen = [offset for _, offset in naive.neighbours(changed.rows, "cure", 5, 5)["cancer"]]
    assert plain_sql(changed.index, "from offsets('cure', 'cancer')") == [
        {"offset": offset, "freq": seen.count(offset)} for offset in range(-5, 6) if offset
    ]


@pytest.mark.parametrize(
    ("phrase", "options", "remedy"),
    [
        ("market", {"left": -1}, "--left must be from 0"),
        ("market", {"left": 0, "right": 0}, "Raise --left or --right"),
        ("market", {"measure": "llr; drop"}, "Choose from"),
        ("market", {"min_freq": 0}, "--min-freq"),
        ("market", {"per": "year"}, "--per needs --by"),
        ("market", {"pos": "ADJ"}, "--pos needs tags"),
        (" ", {}, "no word"),
    ],
)
def test_bad_options(built, phrase, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        built.collocates(phrase, **options)


def test_stop_words_follow_the_languages_of_the_chosen_documents(index):
    french = "Le taxi est parti car il était tard, et nous sommes restés dans la rue avec eux."
    english = "The taxi was an old car, and we had to wait for it in the street with the others."
    index.add([f"{french} {nth}" for nth in range(5)] + [f"{english} {nth}" for nth in range(3)])
    assert "car" not in index.collocates("taxi")["word"].to_pylist()
    assert "car" in index.collocates("taxi", where="language = 'en'")["word"].to_pylist()
    rows = index.collocates("taxi", by="language").to_pylist()
    assert [row["language"] for row in rows if row["word"] == "car"] == ["en"]
