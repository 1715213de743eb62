import pytest
import reference
from explore import naive

from collodb.errors import QueryError, UsageError

DATED = [
    {"text": "red wine", "day": "2023-12-31", "the kind": "a"},
    {"text": "red hat", "day": "2024-01-05", "the kind": "b"},
    {"text": "red wine, red wine", "day": "2024-02-01", "the kind": "a"},
    {"text": "red wine", "day": "2024-02-20", "the kind": "a"},
    {"text": "red wine"},
]


def oracle(rows, phrase, field):
    wanted, (head, _, tail) = {}, phrase.rpartition(" ")
    for value in {row[field] for row in rows}:
        own = [row for row in rows if row[field] == value]
        freq, total = naive.freq(own, phrase), naive.freq(own, "*")
        margins = (naive.freq(own, head), naive.freq(own, tail)) if head else (None, None)
        wanted[value] = {
            "freq": freq,
            "doc_freq": sum(naive.freq([row], phrase) > 0 for row in own),
            "per_million": freq / total * 1e6,
            "left_freq": margins[0],
            "right_freq": margins[1],
            "total": total,
            "llr": reference.llr(freq, *margins, total) if head else None,
        }
    return wanted


@pytest.mark.parametrize("field", ["year", "country"])
def test_equals_the_oracle(corpus, assert_rows, field):
    phrases = ["market", "old door", "new york times", "cure * cancer", "unseen"]
    found = corpus.index.trend(phrases, by=field, where=corpus.where).to_pylist()
    for phrase in phrases:
        own = [row for row in found if row["ngram"] == phrase]
        assert_rows(own, field, oracle(corpus.rows, phrase, field))
        assert own == sorted(own, key=lambda row: row[field])


@pytest.mark.parametrize(
    ("options", "heading", "wanted"),
    [
        ({"by": "day", "per": "year"}, "year", {2023: 1, 2024: 3}),
        ({"by": "year"}, "year", {2023: 1, 2024: 3}),
        ({"by": "month"}, "month", {"2023-12": 1, "2024-01": 0, "2024-02": 3}),
        (
            {"by": "day", "per": "week"},
            "week",
            {"2023-12-25": 1, "2024-01-01": 0, "2024-01-29": 2, "2024-02-19": 1},
        ),
        ({"by": "month(day)"}, "period", {1: 0, 2: 3, 12: 1}),
        ({"by": "the kind"}, "the kind", {"a": 4, "b": 0}),
    ],
)
def test_periods(index, options, heading, wanted):
    index.add(DATED)
    found = index.trend("red wine", **options).to_pylist()
    assert [(row[heading], row["freq"]) for row in found] == [*wanted.items(), (None, 1)]


def test_a_measure_is_that_of_the_period_alone(built):
    found = built.trend("stock market", by="year", measure="p_fisher").to_pylist()[0]
    (alone,) = built.score("stock market", where="year = 2000").to_pylist()
    names = ["pmi", "log_dice", "llr", "log10_p_fisher"]
    assert [found[name] for name in names] == [alone[name] for name in names]


def test_macro_works_without_collodb(changed, plain_sql, assert_rows):
    found = plain_sql(changed.index, "from trend('red wine', metadata ->> 'country')")
    assert_rows(found, "period", oracle(changed.rows, "red wine", "country"))


def test_bad_options(built):
    with pytest.raises(QueryError, match=r"The fields are: .*country"):
        built.trend("market", by="month")
    with pytest.raises(UsageError, match="--per needs dates"):
        built.trend("market", by="country", per="year")
