"""The tutorial's commands print what it shows, and the manual's examples run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import collodb
from collodb.cli import app

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return "".join(found)


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))


def test_tutorial(examples, cli):
    for step in blocks("tutorial.md", "console").split("$ collodb ")[1:]:
        command, _, shown = step.partition("\n")
        assert cli(*shlex.split(command)).stdout == shown, command
    assert Path("cloud.png").exists() and Path("knock.png").exists()


def test_manual(examples, cli, plain_sql):
    law = collodb.Index("law.duckdb")
    law.ingest("decisions.jsonl", text_field="summary")
    collodb.Index("story.duckdb").ingest("lodgers.txt")
    for command in blocks("explore.md", "sh").splitlines():
        cli(*shlex.split(command)[1:])
    exec(blocks("explore.md", "python"), {})
    for query in blocks("explore.md", "sql").splitlines():
        assert plain_sql(law, query), query


@pytest.mark.parametrize("name", ["collocates", "kwic", "sketch", "compare", "trend", "plot"])
def test_manual_names_every_option(name):
    pages = ("sketches.md" if name == "sketch" else "explore.md", "options.md")
    page = "".join((DOCS / page).read_text("utf-8") for page in pages)
    options = [parameter.opts[0] for parameter in typer.main.get_command(app).commands[name].params]
    assert [option for option in options if option[0] == "-" and f"`{option}" not in page] == []
