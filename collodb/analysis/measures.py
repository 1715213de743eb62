"""The names of the measures, and the SQL that calls their macros."""

from collodb.errors import UsageError

COUNTS = ("freq", "doc_freq")
MEASURES = (
    "t_score", "z_score", "chi2", "llr", "oe_ratio", "odds_ratio", "pmi", "mi3", "npmi", "dice",
    "log_dice", "delta_p", "delta_p_back",
)  # fmt: skip
TESTS = {"llr": "llr", "chi2": "chi2", "t": "t_score", "fisher": None}
"""Each p-value's test, and the statistic that orders it."""
P_VALUES = tuple(f"{prefix}p_{test}" for prefix in ("", "log10_") for test in TESTS)
BOUNDED = (*COUNTS, "llr", "t_score", "mi3", *(p for p in P_VALUES if "chi2" not in p))
"""The measures by which a rare phrase cannot score high."""


def require(measure: str, *also: str) -> None:
    known = (*COUNTS, *MEASURES, *P_VALUES, *also)
    if measure not in known:
        raise UsageError(f"Unknown measure {measure!r}. Choose from: {', '.join(known)}.")


def call(macro: str) -> str:
    return f"{macro}(freq, left_freq, right_freq, total)"


def test_of(measure: str) -> str:
    """The test whose p-value goes with a measure."""
    if measure in P_VALUES:
        return measure.rpartition("_")[2]
    return next((test for test, statistic in TESTS.items() if statistic == measure), "llr")


def statistic(measure: str) -> str:
    """SQL that is highest for the best row. It calls a UDF only where nothing else will do."""
    if measure in P_VALUES:
        ordering = TESTS[test_of(measure)]
        return call(ordering) if ordering else "-" + call("log10_p_fisher")
    return call(measure) if measure in MEASURES else measure


def columns(measure: str) -> str:
    """SQL for the score and the p-value that a ranking shows."""
    test = test_of(measure)
    score = measure if measure in MEASURES else TESTS[test] or "llr"
    return ", ".join(f"{call(name)} as {name}" for name in (score, f"p_{test}", f"log10_p_{test}"))
