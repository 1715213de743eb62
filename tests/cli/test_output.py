import csv
import io
import json
import subprocess
import sys

import openpyxl
import pyarrow.parquet as pq
import pytest

from collodb.cli.table import p_value
from collodb.export import outputs

NASTY = ["=1+1", 'it\'s "x", y', "[bold]a[/bold]", "\x1b[2Jgone", "line\nbreak", "007"]


@pytest.fixture
def nasty(index):
    index.add([{"id": name, "text": "a"} for name in NASTY])
    return "query", index.path, "select doc_id, -1.5 as x from documents"


def test_text_stays_text(cli, nasty, tmp_path):
    assert [r["doc_id"] for r in json.loads(cli(*nasty, "--format", "json").stdout)] == NASTY
    rows = list(csv.reader(io.StringIO(cli(*nasty, "--format", "csv").stdout)))
    assert rows[1:] == [[name, "-1.5"] for name in ["'=1+1", *NASTY[1:]]]
    table = cli(*nasty).stdout
    assert "\x1b" not in table and "[bold]a[/bold]" in table and len(table.splitlines()) == 7
    cli(*nasty, "--output", tmp_path / "x.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "x.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    cli(*nasty, "--output", tmp_path / "x.parquet")
    assert pq.read_table(tmp_path / "x.parquet")["doc_id"].to_pylist() == NASTY


def test_machine_formats_keep_full_precision(cli, built):
    wanted = built.top().to_pylist()
    lines = cli("top", built.path, "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == wanted
    rows = csv.DictReader(
        cli("top", built.path, "--format", "tsv").stdout.splitlines(), delimiter="\t"
    )
    assert [float(row["llr"]) for row in rows] == [row["llr"] for row in wanted]
    assert json.loads(cli("top", built.path, "--word", "none", "--format", "json").stdout) == []


def test_the_default_table(cli, built):
    header = cli("top", built.path).stdout.splitlines()[0].split()
    assert header == ["ngram", "freq", "left_freq", "right_freq", "llr", "p_llr"]
    assert list(map(p_value, [-3211.5445, -1.30103, -5.00001, None])) == [
        "3e-3212",
        "0.05",
        "1e-5",
        "",
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "copy (select 1) to '{}'",
        "select 1; copy (select 1) to '{}'",
        "explain analyze copy (select 1) to '{}'",
    ],
)
def test_nothing_overwrites_the_index(cli, index, sql, tmp_path):
    index.add("red wine")
    before = index.path.read_bytes()
    cli("query", index.path, sql.format(index.path), code=1)
    cli("top", index.path, "--where", f"true); {sql.format(index.path)}; select (1", code=1)
    (tmp_path / "link.csv").symlink_to(index.path)
    for output in (index.path, tmp_path / "link.csv"):
        cli("top", index.path, "--format", "csv", "--output", output, code=2)
    assert index.path.read_bytes() == before


def test_parameters_are_bound(cli, nasty):
    sql = "select count(*) as n from documents where doc_id = ?"
    assert cli(*nasty[:2], sql, NASTY[1], "--format", "csv").stdout == "n\n1\n"


@pytest.mark.parametrize(
    ("words", "code"),
    [(["--measure", "best"], 2), (["-n", "4"], 2), (["--limit", "-1"], 2), (["--where", "x"], 1)],
)
def test_errors_are_one_message(cli, built, words, code):
    result = cli("top", built.path, *words, code=code)
    assert result.stderr.startswith("Error: ") and not result.stdout


def test_stdin_and_a_closed_pipe(index, spawn):
    process = spawn("ingest", index.path, "-", stdin=subprocess.PIPE)
    printed, summary = process.communicate('{"text": "red wine"}\n')
    assert not printed and summary.startswith("1 added, 0 replaced, 0 skipped, 0 removed")
    process = spawn("query", index.path, "from range(1000000)", "--format", "csv")
    assert process.stdout.readline() == "range\n"
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_carriage_return_stays_in_its_cell(cli, built, tmp_path):
    sql = "select 'c' || chr(13) || '=1+1' as a, null as b"
    for suffix, delimiter in (("csv", ","), ("tsv", "\t")):
        cli("query", built.path, sql, "-o", output := tmp_path / f"o.{suffix}")
        with output.open(newline="") as file:
            assert list(csv.reader(file, delimiter=delimiter)) == [["a", "b"], ["c\r=1+1", ""]]


def test_output_replaces_nothing_that_is_read(cli, spawn, index, built, write_jsonl, tmp_path):
    feed = write_jsonl("feed.jsonl", [{"id": 1, "text": "red wine"}])
    cli("ingest", index.path, feed)
    (other := tmp_path / "other.csv").write_bytes(built.path.read_bytes())
    (words := tmp_path / "words.txt").write_text("wine\n")
    before = {path: path.read_bytes() for path in (feed, other, words)}
    assert "source" in cli("top", index.path, "-o", feed, code=2).stderr
    assert "database" in cli("top", index.path, "-o", other, code=2).stderr
    cli("top", index.path, "--stopwords", words, "-o", words, code=2)
    with words.open() as stdin:
        assert spawn("tag", index.path, "-o", words, stdin=stdin).wait() == 2
    assert before == {path: path.read_bytes() for path in before}


def test_a_failed_write_leaves_the_old_file(built, tmp_path):
    resource = pytest.importorskip("resource")
    (output := tmp_path / "rows.csv").write_text("old")
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "collodb",
            "query",
            built.path,
            "from range(1e5::int)",
            "-o",
            output,
        ],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        check=False,
    )
    assert done.returncode == 1 and done.stderr.startswith(b"Error: ")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_next_write_clears_a_killed_one(cli, built, tmp_path):
    abandoned = outputs.replacing(output := tmp_path / "top.csv")
    abandoned.__enter__().write_text("half")
    cli("top", built.path, "-o", output)
    assert list(tmp_path.iterdir()) == [output]


def test_a_workbook_is_fit_to_read(cli, built, tmp_path):
    sql = (
        "select ['a b', 'c'] as variants, repeat('word ', 40) as example, date '2020-01-02' as day"
    )
    cli("query", built.path, sql, "-o", output := tmp_path / "x.xlsx")
    sheet = openpyxl.load_workbook(output).active
    assert sheet["A2"].value == "a b; c" and sheet["C2"].is_date
    assert sheet["B2"].alignment.wrap_text and 40 < sheet.column_dimensions["B"].width < 80
    assert (sheet.auto_filter.ref, sheet.freeze_panes) == ("A1:C2", "A2")
    refused = cli("query", built.path, "select repeat('a', 40000) as long", "-o", output, code=2)
    assert "32,767" in refused.stderr


def test_a_file_cut_by_the_default_limit_says_so(cli, built, tmp_path):
    words = ("top", built.path, "--all-words", "-o", tmp_path / "top.csv")
    assert "--limit 0" in cli(*words).stderr
    assert not cli(*words, "--limit", "20").stderr
    assert "--limit 0" in cli(*words, "--by", "country").stderr
