import random

import pytest

import collodb

PHRASES = (
    "heat pump|heat pumps|Heat Pump|heat-pump|gas boiler|gas boilers|cost of heating|"
    "costs of heating|demand for energy|New York Times|"
    "pump|heat|rotor|blades|blade|turns|quickly|two|big|42|"
    "the|the|the|a|of|is|we|and|for|will"
).split("|")


@pytest.fixture(scope="package")
def texts():
    rng = random.Random(3)
    gaps = [" "] * 7 + [", "]

    def sentence():
        parts = [rng.choice(PHRASES) + rng.choice(gaps) for _ in range(rng.randrange(2, 12))]
        return f"It is the {''.join(parts).strip(', ')}."

    return [" ".join(sentence() for _ in range(rng.randrange(1, 9))) for _ in range(40)]


@pytest.fixture(scope="package")
def heating(tmp_path_factory, texts):
    """An index of `texts`, for tests that only read."""
    made = collodb.Index(tmp_path_factory.mktemp("heating") / "index.duckdb")
    made.add({"id": f"d{i:02}", "text": text, "half": i % 2} for i, text in enumerate(texts))
    return made
