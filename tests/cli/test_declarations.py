"""An operation's declaration gives its command, and checks Python's arguments too."""

import json
import subprocess
import sys

import numpy as np
import pytest

from collodb import UsageError
from collodb.index.operations import operations
from collodb.index.startup import is_zen_4


def test_help_groups_every_command(cli):
    text = cli("--help").stdout
    assert (
        text.index("Build an index:") < text.index("  ingest ") < text.index("Find collocations:")
    )
    for name, operation in operations("cli").items():
        assert f"\n  {name} " in text
        own = cli(name, "--help").stdout
        assert "--format" in own and f"Example: collodb {name}" in own
        assert all(p.option.help.split()[0] in own for p in operation.parameters.values())
    assert cli("--version").stdout.startswith("collodb ")


def test_numpy_scalars_are_numbers(built):
    given = built.top(np.int32(2), min_freq=np.int64(2), alpha=np.float32(0.5), all_words=np.True_)
    assert given == built.top(2, min_freq=2, alpha=0.5, all_words=True)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"min_freq": 0}, "--min-freq must be 1 or more"),
        ({"min_freq": 2.5}, "whole number"),
        ({"min_freq": "3"}, "whole number"),
        ({"limit": None}, "whole number"),
        ({"kind": "closed"}, "one of open, compositional"),
    ],
)
def test_python_arguments_are_checked(built, options, says):
    with pytest.raises(UsageError, match=says):
        built.top(**options)


def test_an_unknown_keyword_is_refused(index):
    with pytest.raises(TypeError, match="max_m"):
        index.add("red wine", max_m=2)


def test_summaries_as_json(cli, index, write_jsonl):
    def run(verb, *words):
        return json.loads(cli(verb, index.path, *words, "--format", "json").stdout)

    feed = write_jsonl("feed.jsonl", [{"id": 1, "text": "red wine"}, {"id": 2, "text": "salt"}])
    assert run("ingest", feed).items() >= {"added": 2, "commit": 1}.items()
    assert run("remove", "2").items() >= {"removed": 1, "commit": 2}.items()
    assert run("compact")["commit"] == run("export", "phrases")["commit"] == 2
    assert run("check") == []
    (text := feed.with_name("a.txt")).write_text("red wine\n")
    assert run("tag", feed, "--phrases", text)[0] == {"id": 1, "text": "red_wine"}
    assert run("tag", text, "--phrases", text) == [{"text": "red_wine"}]


@pytest.mark.parametrize(
    ("vendor", "family", "flags", "wanted"),
    [
        ("AuthenticAMD", 25, "avx2 avx512f avx512dq", True),
        ("AuthenticAMD", 25, "avx2 bmi2", False),
        ("AuthenticAMD", 26, "avx2 avx512f avx512dq", False),
        ("GenuineIntel", 6, "avx2 avx512f avx512dq", False),
    ],
)
def test_only_zen_4_loses_avx_512(vendor, family, flags, wanted):
    assert (
        is_zen_4(f"vendor_id\t: {vendor}\ncpu family\t: {family}\nflags\t\t: {flags}\n") == wanted
    )


def test_top_loads_nothing_heavy(built):
    command = [sys.executable, "-X", "importtime", "-m", "collodb", "top", built.path]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert not loaded & {"sqlalchemy", "scipy", "pandas.core", "starlette", "pydantic", "lxml"}
