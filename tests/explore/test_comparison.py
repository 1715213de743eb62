import math
from datetime import UTC, datetime, timedelta, timezone

import pytest
import reference
from explore import naive

from collodb.analysis import comparison
from collodb.errors import QueryError, UsageError

EVERYTHING = {"min_freq": 1, "limit": 0, "all_words": True}


def oracle(focus, against):
    ours, theirs = (reference.counts(row["text"] for row in rows) for rows in (focus, against))
    size, other_size = naive.freq(focus, "*"), naive.freq(against, "*")
    wanted = {}
    for gram, (freq, doc_freq) in ours.items():
        other = theirs.get(gram, (0, 0))[0]
        if freq * other_size > other * size:
            llr = reference.llr(freq, size, freq + other, size + other_size)
            wanted[gram] = {
                "freq": freq,
                "doc_freq": doc_freq,
                "against_freq": other,
                "per_million": freq / size * 1e6,
                "against_per_million": other / other_size * 1e6,
                "log_ratio": math.log2(freq / size / ((other or 0.5) / other_size)),
                "llr": llr,
                "p_llr": math.erfc(math.sqrt(llr / 2)),
            }
    return wanted


def years(rows, *chosen):
    return [row for row in rows if row["year"] - 2000 in chosen]


@pytest.mark.parametrize(
    ("where", "against", "focus", "other"),
    [
        ("year = 2000", None, [0], [1, 2, 3, 4]),
        ("year > 2000", None, [1, 2, 3, 4], [0]),
        ("year = 2001", "year = 2004", [1], [4]),
        ("year <= 2002", "year in (2002, 2003)", [0, 1, 2], [3]),
    ],
)
def test_equals_the_oracle(changed, assert_rows, where, against, focus, other):
    found = changed.index.compare(where, against, measure="doc_freq", **EVERYTHING).to_pylist()
    assert_rows(found, "ngram", oracle(years(changed.rows, *focus), years(changed.rows, *other)))


def test_floor_stop_words_length_and_order(built, rows, assert_rows):
    wanted = {
        gram: row
        for gram, row in oracle(years(rows, 3, 4), years(rows, 0, 1, 2)).items()
        if row["freq"] >= 3 and len(gram.split()) == 2 and not naive.STOP & set(gram.split())
    }
    found = built.compare("year >= 2003", n=2, measure="log_ratio", limit=0).to_pylist()
    assert_rows(found, "ngram", wanted)
    assert found == sorted(found, key=lambda row: (-row["log_ratio"], row["ngram"]))


@pytest.mark.parametrize("measure", ["llr", "freq", "doc_freq", "p_fisher"])
def test_a_high_floor_changes_nothing(built, monkeypatch, measure):
    with built as index:
        wanted = index.compare("year >= 2003", measure=measure, min_freq=1, limit=0)[:5]
        for rarity in (5, 30):
            monkeypatch.setattr(comparison, "RARITY", rarity)
            assert index.compare("year >= 2003", measure=measure, min_freq=1, limit=5) == wanted


def test_since_a_commit_or_a_time(index, rows, assert_rows):
    old, new = rows[:20], rows[20:]
    commit = index.add(old).commit
    moment = datetime.now(UTC)
    index.add(new)
    elsewhere = moment.astimezone(timezone(timedelta(hours=9)))
    for since in (commit, str(commit), moment.replace(tzinfo=None), elsewhere.isoformat()):
        assert_rows(index.compare(since=since, **EVERYTHING).to_pylist(), "ngram", oracle(new, old))
    found = index.compare("year < 2002", since=commit, **EVERYTHING).to_pylist()
    assert_rows(found, "ngram", oracle(years(new, 0, 1), years(old, 0, 1)))


@pytest.mark.parametrize("options", [{"where": "true"}, {"where": "false"}, {"since": 1}])
def test_an_empty_side_gives_no_rows_and_says_why(built, caplog, options):
    assert len(built.compare(**options)) == 0
    assert "Nothing to compare" in caplog.text


def test_macro_works_without_collodb(changed, plain_sql, assert_rows):
    sql = """
        from compare((metadata ->> 'year') = '2001', min_freq := 1, all_words := true)
        where freq > expected
    """
    wanted = oracle(years(changed.rows, 1), years(changed.rows, 0, 2, 3, 4))
    assert_rows(plain_sql(changed.index, sql), "ngram", wanted)


def test_bad_options(built):
    for options, remedy in [
        ({}, "--where"),
        ({"since": "2024"}, "no commit 2024"),
        ({"since": "yesterday"}, "a commit, or a time"),
        ({"where": "true", "n": 4}, "rebuild"),
    ]:
        with pytest.raises(UsageError, match=remedy):
            built.compare(**options)
    with pytest.raises(QueryError, match=r"The fields are: .*country"):
        built.compare("year = 2000", "contry = 'FRA'")


def test_against_another_index(built, rows, changed, assert_rows):
    options = {"reference": built.path, "measure": "doc_freq", **EVERYTHING}
    found = changed.index.compare(**options).to_pylist()
    assert_rows(found, "ngram", oracle(changed.rows, rows))
    found = changed.index.compare("year = 2001", "year = 2002", **options).to_pylist()
    assert_rows(found, "ngram", oracle(years(changed.rows, 1), years(rows, 2)))


def test_a_reference_must_count_alike(built, index):
    index.add(["Red wine"], keep_case=True)
    with pytest.raises(UsageError, match="--keep-case and --normalize agree"):
        built.compare(reference=index.path)
