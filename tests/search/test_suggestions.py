import pytest
import reference

import collodb

STOP = {"the", "of", "for", "a", "and"}


def pairs(table):
    return [(row["phrase"], row["freq"]) for row in table.to_pylist()]


@pytest.mark.parametrize("limit", [0, 1, 4])
@pytest.mark.parametrize("prefix", ["c", "Red", "new ", "new y", "cure for ", "the s", "th", "zz"])
def test_suggestions_are_the_commonest_completions(built, rows, prefix, limit):
    wanted = [
        (gram, freq)
        for gram, (freq, _) in reference.counts([row["text"] for row in rows]).items()
        if gram.startswith(prefix.lower()) and (freq > 1 or " " not in gram)
        if gram.split()[-1] not in STOP and (" " in prefix or gram.split()[0] not in STOP)
    ]
    wanted.sort(key=lambda pair: (-pair[1], pair[0]))
    assert pairs(built.suggest(prefix, limit=limit)) == wanted[: limit or None]


def test_a_rare_elided_form_counts_however_many_words_are_commoner(index):
    others = [f"e{number}x" for number in range(300)]
    index.add([". ".join([*others * 3, *["eau pure"] * 4, "l'eau pure", "d'eau"])], language="fr")
    assert pairs(index.suggest("e", limit=2)) == [("eau", 6), ("eau pure", 5)]
    assert pairs(index.suggest("eau ", min_freq=5)) == [("eau pure", 5)]
    assert pairs(index.suggest("e", limit=1, extra_stopwords=["eau", *others[1:]])) == [("e0x", 3)]


def test_a_phrase_that_later_commits_made_common_is_offered(index):
    index.add(["red wine. " * 30_000 + "red door. " * 3 + "red rose. red hat. red hat."])
    index.compact()
    index.add([{"id": "gone", "text": "red hat. " * 9}, "red rose. " * 4])
    index.remove("gone")
    assert pairs(index.suggest("red ", limit=2)) == [("red wine", 30_000), ("red rose", 5)]
    assert pairs(index.suggest("red ", min_freq=4)) == [("red wine", 30_000), ("red rose", 5)]


def test_chinese_is_offered_without_spaces(index):
    index.add(["他在北京大学学习。" * 2])
    assert pairs(index.suggest("北京大", limit=1)) == [("北京大学", 2)]


def test_accents_elisions_and_odd_input(index):
    index.add(["L'énergie éolienne est une énergie éolienne. Le covid-19 de la C++."])
    assert pairs(index.suggest("ener")) == [("énergie", 2), ("énergie éolienne", 2)]
    assert pairs(index.suggest("energie eo")) == [("énergie éolienne", 2)]
    assert pairs(index.suggest("l’é")) == [("l'énergie", 1)]
    assert pairs(index.suggest("covid-")) == [("covid-19", 1)]
    assert pairs(index.suggest("c+")) == [("c++", 1)]
    for prefix in ("", " ", "(.*", "\0", "a b c d e f", "\ud800"):
        assert not index.suggest(prefix)
    with pytest.raises(collodb.UsageError):
        index.suggest("a", limit=-1)
