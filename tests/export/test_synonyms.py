"""Every rule of an export, through real Lucene. LUCENE_INDEX names another index to check."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import collodb

JARS = [
    *Path("/usr/share/java").glob("lucene-core-8*.jar"),
    *Path("/usr/share/java").glob("lucene-analyzers-common-8*.jar"),
]
FIRING = {
    "the stock market": "stock_market",
    "Parkinson’s disease": "parkinson's_disease",
    "Crohn's disease": "crohn's_disease",
    "a COVID-19 pandemic": "covid_19_pandemic",
    "the U.S. economy": "u_s_economy",
    "on R&D spending": "r_d_spending",
    "in US exports": "us_exports",
    "the Web 2.0 sites": "web_2.0_sites",
    "de l’énergie éolienne": "énergie_éolienne",
}
UNFIT = ["a C++ developer", "the #metoo movement", "the m² price", "経済 政策"]


@pytest.fixture
def analyse(tmp_path):
    if len(JARS) < 2 or not shutil.which("javac"):
        leave = pytest.fail if os.environ.get("COLLODB_TEST_ALL") else pytest.skip
        leave("needs Debian's liblucene8-java and default-jdk-headless")

    def run(rules, lines):
        """For each line: its tokens, and those that the rules add."""
        (tmp_path / "rules.txt").write_text(rules, "utf-8")
        program = Path(__file__).with_name("Analyse.java")
        command = ["java", "-cp", os.pathsep.join(map(str, JARS)), program, tmp_path / "rules.txt"]
        text = "".join(line + "\n" for line in lines)
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        sides = ([side.split() for side in line.split("\t")] for line in done.stdout.splitlines())
        return [(plain, set(phrased) - set(plain)) for plain, phrased in sides]

    return run


def test_every_rule_fires_and_adds_one_token(index, rows, analyse):
    index.add([*rows, *(f"{text}. " * 4 for text in [*FIRING, *UNFIT])])
    index.phrases(
        allow=["web 2.0 sites", "c++ developer", "#metoo movement", "m² price", "経済 政策"]
    )
    other = os.environ.get("LUCENE_INDEX")
    rules = (collodb.Index(other) if other else index).export("synonyms").text
    sides = [[re.split(r"(?<!\\), ", s) for s in rule.split(" => ")] for rule in rules.splitlines()]
    spellings = [(left.replace("\\", ""), right[-1]) for lefts, right in sides for left in lefts]
    texts = [*FIRING, "a C developer, the metoo movement, the m price"]
    found = analyse(rules, [left for left, _ in spellings] + texts)

    for (left, joined), (plain, added) in zip(spellings, found, strict=False):
        assert len(plain) > 1 and joined in added, left
        # Beside the joined form, a rule adds only its words with the other apostrophe.
        assert {token.replace("’", "'") for token in added} <= {
            joined,
            *(token.replace("’", "'") for token in plain),
        }, left
    if not other:
        *fired, (_, unfit) = found[len(spellings) :]
        assert not unfit
        for (text, joined), (_, added) in zip(FIRING.items(), fired, strict=True):
            assert joined in added, text
