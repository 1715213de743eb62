import csv
import itertools
import math
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import reference
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from scipy import special, stats

from collodb.analysis import measures
from collodb.storage import pvalues


def measured(index, tables):
    sql = (
        "with given as (select t[1] as freq, t[2] as left_freq, t[3] as right_freq, t[4] as total "
        "from (select unnest(?) as t)), scored as (from measured(given)) from tested(scored)"
    )
    return index.query(sql, [[list(table) for table in tables]]).to_pylist()


def test_published_values(built):
    """Manning and Schütze's "most powerful" is quoted as 1291.42, a misprint for 1291.32."""
    with Path(__file__).with_name("published.csv").open(encoding="utf-8") as file:
        published = list(csv.DictReader(file))
    tables = [[int(row[name]) for name in list(row)[2:6]] for row in published]
    for row, found in zip(published, measured(built, tables), strict=True):
        last_digit = 10 ** -len(row["printed"].partition(".")[2])
        assert found[row["measure"]] == pytest.approx(float(row["printed"]), abs=last_digit), row


def test_text_nsp_trigram(built):
    found = built.query("select llr_independent(10, 40, 45, 42, 20, 23, 21, 100) as x")["x"]
    assert 11.1828447 <= found[0].as_py() <= 11.1828448


def test_large_counts(built):
    tables = [(60_000, 70_000, 80_000, 3 * 10**9), (4 * 10**9, 5 * 10**9, 6 * 10**9, 10**12)]
    large, huge = measured(built, [*tables, (1233, 1327, 1324, 313841)])[::2]
    assert (round(large["pmi"], 4), round(large["llr"], 2)) == (14.9722, 1270982.42)
    assert (huge["p_llr"], huge["log10_p_llr"]) == (0, pytest.approx(-3211.5445, abs=1e-3))
    assert measured(built, tables[1:])[0]["llr"] == pytest.approx(reference.llr(*tables[1]))


def test_every_small_table_is_finite_or_null(built):
    for row in measured(built, itertools.product(range(5), repeat=4)):
        assert all(value is None or math.isfinite(value) for value in row.values()), row
        o, left, right, total = list(row.values())[:4]
        wanted = reference.llr(o, left, right, total)
        if wanted is None:
            assert row["llr"] is row["chi2"] is row["p_fisher"] is row["odds_ratio"] is None, row
        else:
            assert row["llr"] == pytest.approx(wanted, abs=1e-12)
            assert row["p_fisher"] == pytest.approx(stats.hypergeom.sf(o - 1, total, left, right))


def test_the_other_measures(built):
    (row,) = measured(built, [(10, 20, 40, 200)])
    wanted = {
        "expected": 4,
        "z_score": 3,
        "mi3": math.log2(250),
        "delta_p": 10 / 20 - 30 / 180,
        "delta_p_back": 10 / 40 - 10 / 160,
        "p_chi2": stats.chi2_contingency([[10, 10], [30, 150]], correction=False).pvalue,
        "p_t": stats.norm.sf(6 / math.sqrt(10)),
    }
    assert {name: row[name] for name in wanted} == pytest.approx(wanted)
    assert {*measures.MEASURES, *measures.P_VALUES} < set(row)


def test_tails_equal_scipy():
    z = np.concatenate([np.linspace(-45, 45, 2001), np.geomspace(45, 1e6, 50)])
    found = pvalues.log10_normal_tail(pa.chunked_array([z])).to_numpy()
    assert found * math.log(10) == pytest.approx(special.log_ndtr(-z), rel=1e-11, abs=1e-300)
    rng = np.random.default_rng(0)
    left, right, total = *rng.integers(1, 20_000, (2, 60)), np.full(60, 100_000)
    freq = np.minimum(
        left * right / total * rng.uniform(0.8, 1.5, 60) // 1, np.minimum(left, right)
    )
    columns = (pa.chunked_array([c.astype(float)]) for c in (freq, left, right, total))
    wanted = stats.hypergeom.logsf(freq - 1, total, left, right) / math.log(10)
    found = pvalues.log10_hypergeometric_tail(*columns).to_numpy()
    assert found == pytest.approx(wanted, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("pmi", "pmi"),
        ("t_score", "student_t"),
        ("dice", "dice"),
        ("chi2", "chi_sq"),
        ("llr", "likelihood_ratio"),
    ],
)
def test_bigrams_match_nltk(built, rows, ours, theirs):
    finder = BigramCollocationFinder.from_documents(
        run for row in rows for run in reference.runs(row["text"])
    )
    scored = finder.score_ngrams(getattr(BigramAssocMeasures, theirs))
    found = built.query(f"select ngram, abs({ours}) as x from scores where n = 2").to_pydict()
    assert dict(zip(*found.values(), strict=True)) == pytest.approx(
        {" ".join(pair): abs(score) for pair, score in scored}, abs=1e-9
    )
