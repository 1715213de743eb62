"""Files that 1.0.0 cut wrongly, at their first ingest after an upgrade."""

import gzip
import json
import os
from pathlib import Path

import duckdb
import pytest
from xxhash import xxh3_64_intdigest, xxh3_128_digest

import collodb

SAID = '"Stop the war, he said.\n{}The market fell.\n{}It was over, he said."\n{}Red wine.\n'
SWALLOWED = "Stop the war, he said.\n{}The market fell.\n{}It was over, he said."
LINES = SAID.format("", "", "").splitlines()
ABSTRACT = "We study how salt marshes store carbon."
PAPER = json.dumps({"abstract": ABSTRACT, "authors": [{"name": "Ann Lee"}, {"name": "Bo Chan"}]})
WITH_IDS = "id\ttext\n1\t" + SAID.format("2\t", "3\t", "4\t")

# Each file, the id, text and fields of what 1.0.0 made of it, and its right texts.
CASES = {
    "ids.tsv": (
        WITH_IDS,
        [("1", SWALLOWED.format("2\t", "3\t"), {}), ("4", "Red wine.", {})],
        LINES,
    ),
    "plain.tsv": (
        "by\ttext\nx\t" + SAID.format("y\t", "z\t", "x\t"),
        [(None, SWALLOWED.format("y\t", "z\t"), {"by": "x"}), (None, "Red wine.", {"by": "x"})],
        LINES,
    ),
    "paper.json": (PAPER, [(None, "Ann Lee", {}), (None, "Bo Chan", {})], [ABSTRACT]),
}


@pytest.fixture
def older(index, tmp_path_factory, monkeypatch):
    """Make a file, and an index of format 1 that has these rows from it."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("temporary")))

    def make(name, content, rows):
        (path := index.path.with_name(name)).write_text(content)
        fixture = Path(__file__).with_name("0001.duckdb.gz")
        index.path.write_bytes(gzip.decompress(fixture.read_bytes()))
        with duckdb.connect(index.path) as connection:
            run = connection.execute
            run("delete from _collodb.documents; delete from _collodb.sentences")
            run("update _collodb.settings set root = ?, relative_root = '.'", [str(path.parent)])
            run("update _collodb.commits set committed_at = make_timestamp(epoch_us(now()))")
            for doc, (doc_id, text, fields) in enumerate(rows, 1):
                metadata = json.dumps(fields, separators=(",", ":"))
                text_digest = xxh3_128_digest(text.encode())
                digest = xxh3_64_intdigest(text_digest + metadata.encode())
                run(
                    "insert into _collodb.documents values (?, ?, [?], 1, ?, ?, ?, null, 1)",
                    [doc, doc_id or f"{name}#{digest:016x}", name, metadata, digest, text_digest],
                )
                run("insert into _collodb.sentences values (?, 0, [0], null, ?)", [doc, text])
        return path

    return make


def texts(index):
    return sorted(index.query("select text from texts")["text"].to_pylist())


@pytest.mark.parametrize(
    ("name", "options"), [*((name, {}) for name in CASES), ("paper.json", {"sync": True})]
)
def test_todays_reading_takes_their_place(index, older, name, options):
    content, rows, right = CASES[name]
    path = older(name, content, rows)
    index.ingest(path, **options)
    assert texts(index) == sorted(right) and not index.check()
    assert index.ingest(path, reread=True).commit is None


@pytest.mark.parametrize("is_moved_in", [False, True])
def test_another_file_of_that_name_removes_nothing(index, older, is_moved_in):
    path = older("paper.json", *CASES["paper.json"][:2])
    if is_moved_in:
        path.write_text(PAPER.replace("Ann Lee", "Cy Diaz").replace("Bo Chan", "Di Eze"))
        os.utime(path, (0, 0))
    else:
        path.write_text(PAPER + "\n")
    index.ingest(path)
    assert texts(index) == ["Ann Lee", "Bo Chan", ABSTRACT]


@pytest.mark.parametrize("correction", [{"text": "Mended by hand."}, {"checked": True}])
def test_a_correction_stays(index, older, correction):
    path = older("ids.tsv", *CASES["ids.tsv"][:2])
    index.add([{"id": "1"} | correction], replace=True)
    before = index.show("1")
    with pytest.raises(collodb.ConflictError, match="--replace"):
        index.ingest(path)
    assert index.show("1") == before


def test_another_field_of_the_same_rows_is_added(index, older):
    row = {"en": "The red wine.", "fr": "Le vin rouge."}
    path = older("both.jsonl", json.dumps(row) + "\n", [(None, row["en"], {"fr": row["fr"]})])
    index.ingest(path, text_field="fr")
    assert texts(index) == sorted(row.values())


def test_a_list_that_was_read_is_not_refused(index, older):
    posts = [{"text": "The stock market fell again today, and nobody could say why it did."}]
    page = json.dumps({"about": "All the news that we have found this week.", "posts": posts})
    summary = index.ingest(older("page.json", page, [(None, posts[0]["text"], {})]))
    assert (summary.added, summary.removed, summary.skipped) == (0, 0, 1)
