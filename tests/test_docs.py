"""The manual's examples run, and it names every command, option, view and measure."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import collodb
from collodb.analysis import measures
from collodb.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}
PAGES["README.md"] = (ROOT / "README.md").read_text("utf-8")
MANUAL = "\n".join(PAGES.values())

# tests/explore runs these, which have a corpus of their own.
RUN_ELSEWHERE = ["tutorial.md", "explore.md", "patterns.md", "sketches.md", "annotation.md"]
RUN_HERE = [
    page
    for page in sorted(PAGES.keys() - RUN_ELSEWHERE)
    if re.search(r"```(sh|python|sql)\n", PAGES[page])
]


@pytest.mark.parametrize("page", RUN_HERE)
def test_examples_run(page, cli, rows, write_jsonl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl("feed.jsonl", rows)
    write_jsonl("more.jsonl", [row | {"id": "more/" + row["id"]} for row in rows])
    Path("articles").mkdir()
    Path("articles/a.txt").write_text("The stock market rose. A cure for cancer.")
    Path("boilerplate.txt").write_text("door\n")
    cli("ingest", "news.duckdb", "feed.jsonl")
    blocks = re.findall(r"```(sh|python|sql)\n(.*?)```", PAGES[page], re.DOTALL)
    assert blocks
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        elif language == "sql":
            assert len(collodb.Index("news.duckdb").query(code)), code
        else:
            for line in code.splitlines():
                program, *words = shlex.split(line, comments=True)
                assert program == "collodb"
                cli(*words)


def test_every_command_and_option_is_documented():
    for name, command in typer.main.get_command(app).commands.items():
        assert re.search(rf"`(collodb )?{name}\b", MANUAL), name
        assert name == "serve" or callable(getattr(collodb.Index, name))
        assert command.epilog.startswith(f"Example: collodb {name} ")
        for option in (max(p.opts, key=len) for p in command.params):
            assert not option.startswith("-") or re.search(rf"{option}(?![\w-])", MANUAL), option


def test_every_view_macro_and_measure_is_documented(built):
    public = built.query(
        "select view_name from duckdb_views() where schema_name = 'main' and not internal union "
        "select function_name from duckdb_functions() where schema_name = 'main' and not internal "
        "and function_type like '%macro'"
    )
    for name in public["view_name"].to_pylist():
        assert re.search(rf"`{name}\b", MANUAL), name
    for name in (*measures.MEASURES, *measures.P_VALUES):
        assert f"`{name}`" in PAGES["measures.md"], name


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        folder = ROOT if page == "README.md" else ROOT / "docs"
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (folder / target).exists(), (page, target)
