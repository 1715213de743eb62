"""The manual's examples run, and it names every command, option, view and measure."""

import dataclasses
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
MANUAL = "\n".join(text for page, text in PAGES.items() if page != "changelog.md")
COMMANDS = typer.main.get_command(app).commands

# tests/explore runs these, which have a corpus of their own.
RUN_ELSEWHERE = ["tutorial.md", "explore.md"]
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
    write_jsonl("posts.jsonl", [{"title": "Wine", "page": {"body": "Red."}, "meta": {"key": 1}}])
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


def test_commands_that_are_not_run_have_real_options():
    """Blocks marked `bash` need a server, a model or a shell."""
    shown = [
        found
        for code in re.findall(r"```bash\n(.*?)```", "\n".join(PAGES.values()), re.DOTALL)
        for found in re.findall(r"collodb ([a-z]+) ([^\n|&#]*)", code)
    ]
    assert len(shown) > 20
    for name, rest in shown:
        known = {flag for p in COMMANDS[name].params for flag in p.opts + p.secondary_opts}
        assert set(re.findall(r"(?<!\S)--?[a-z][\w-]*", rest)) <= known, (name, rest)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_options_are_documented(name):
    """Its own pages are those that its row of commands.md links to."""
    (row,) = re.findall(rf"^\| `{name}` \|.*", PAGES["commands.md"], re.MULTILINE)
    own = "\n".join(PAGES[page] for page in ["options.md", *re.findall(r"\((\w+\.md)", row)])
    command = COMMANDS[name]
    assert name == "serve" or callable(getattr(collodb.Index, name))
    assert command.epilog.startswith(f"Example: collodb {name} ")
    options = [max(p.opts, key=len) for p in command.params]
    assert [o for o in options if o[0] == "-" and not re.search(rf"{o}(?![\w-])", own)] == []


def test_every_view_macro_and_measure_is_documented(built):
    macros = built.query(
        "select function_name from duckdb_functions() where schema_name = 'main' and not internal "
        "and function_type like '%macro'"
    )
    for name in macros["function_name"].to_pylist():
        assert re.search(rf"`{name}\b", MANUAL), name
    for name in (*measures.MEASURES, *measures.P_VALUES):
        assert f"`{name}`" in PAGES["measures.md"], name
    columns = built.query(
        "select table_name, column_name from duckdb_columns() "
        "where schema_name = 'main' and not internal"
    )
    for view, column in zip(*columns.to_pydict().values(), strict=True):
        assert f"| `{view}` |" in PAGES["sql.md"], view
        assert f"`{column}`" in PAGES["sql.md"] + PAGES["measures.md"], (view, column)


def test_the_public_names_of_python_are_documented():
    for name in [*collodb.__all__, *(field.name for field in dataclasses.fields(collodb.Summary))]:
        assert re.search(rf"[`.]{name}\b", PAGES["python.md"]), name


def anchors(text):
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?s)```.*?```", "", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        folder = ROOT if page == "README.md" else ROOT / "docs"
        for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
            path = folder / (target or page)
            assert path.exists(), (page, target)
            assert not anchor or anchor in anchors(path.read_text("utf-8")), (page, anchor)


def test_the_readme_links_every_page():
    assert {*re.findall(r"\(docs/(\w+\.md)", PAGES["README.md"]), "README.md"} == PAGES.keys()
