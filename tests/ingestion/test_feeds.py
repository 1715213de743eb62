import gzip
import io
import json
import subprocess
import sys
import time
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import reference

from collodb import ConflictError, SourceError


def done(summary):
    return summary.added, summary.replaced, summary.skipped, summary.removed


def held(index):
    rows = index.query("from texts").to_pylist()
    return {row["doc_id"]: (row["text"], json.loads(row["metadata"])) for row in rows}


def texts(index):
    return {doc_id: text for doc_id, (text, _) in held(index).items()}


def append(path, *rows):
    with path.open("a") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def row(doc_id, text, **fields):
    return {"id": doc_id, "text": text, **fields}


def test_the_last_version_wins_and_a_second_run_is_idle(index, write_jsonl, batching):
    first = write_jsonl("f/1.jsonl", [row("a", "red wine"), row("b", "tea"), row("a", "rose wine")])
    write_jsonl("f/2.jsonl", [row("a", "white wine"), row("b", "tea")])
    index.ingest(first.parent, replace=True)
    before = index.path.read_bytes()
    again = index.ingest(first.parent, replace=True)
    assert (done(again), again.commit) == ((0, 0, 5, 0), None)
    assert index.path.read_bytes() == before
    write_jsonl("f/1.jsonl", [row("a", "red wine"), row("c", "salt")])
    index.ingest(first.parent, replace=True)
    assert texts(index) == {"a": "white wine", "b": "tea", "c": "salt"}
    assert reference.stored(index) == reference.counts(texts(index).values())


def test_piping_the_same_versions_again_makes_no_commit(index, monkeypatch):
    rows = [row("a", "red"), row("b", "tea"), row("a", "white"), {"id": "a", "year": 1}]
    rows += [{"id": "b", "gone": True}]
    for commit in (1, None):
        data = "".join(json.dumps(item) + "\n" for item in rows).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert index.ingest("-", replace=True, delete_field="gone").commit == commit
    assert held(index) == {"a": ("white", {"year": 1})}


def test_a_patch_changes_its_fields_and_counts_nothing(index, write_jsonl, monkeypatch):
    index.add([row("a", "red wine", year=2020, by={"name": "Ann", "age": 30})])
    patch = write_jsonl("p.jsonl", [{"id": "a", "shelf": "top", "by": {"age": 31}}, {"id": "z"}])
    monkeypatch.setattr("collodb.text.encoding.encode", None)
    summary = index.ingest(patch, replace=True)
    assert (done(summary), summary.unmatched, summary.commit) == ((0, 1, 1, 0), 1, 2)
    fields = {"year": 2020, "shelf": "top", "by": {"name": "Ann", "age": 31}}
    assert held(index) == {"a": ("red wine", fields)}
    assert index.query("from documents", where="shelf = 'top'")["commit"].to_pylist() == [2]
    assert done(index.add([row("a", "red wine", **fields)])) == (0, 0, 1, 0)
    assert not index.check()


def test_a_file_keeps_the_fields_that_a_patch_gave_it(index, tmp_path):
    (path := tmp_path / "a.txt").write_text("red wine")
    index.ingest(path)
    index.add([{"id": "a.txt", "by": "Ann"}], replace=True)
    with pytest.raises(SourceError, match="--text-field"):
        index.add([{"id": "new", "review": "a text in a field of its own"}], replace=True)
    assert index.ingest(path).commit is None
    path.write_text("white wine")
    index.ingest(path)
    assert held(index)["a.txt"] == ("white wine", {"by": "Ann"})
    index.add([row("a.txt", "corrected")], replace=True)
    with pytest.raises(ConflictError):
        index.ingest(path)


def test_no_row_without_text_blanks_a_document(index, write_jsonl):
    feed = write_jsonl("f/a.jsonl", [row("a", "red wine")])
    write_jsonl("f/b.jsonl", [{"id": "a", "shelf": "top"}])
    index.ingest(feed.parent, replace=True)
    with pytest.raises(ConflictError):
        index.add([{"id": "a", "shelf": "low"}, row("b", "salt")])
    index.add([{"id": "a", "year": 1}, row("b", "salt")], replace=True)
    assert held(index)["a"] == ("red wine", {"shelf": "top", "year": 1})


@pytest.mark.parametrize("name", ["feed.jsonl", "feed.csv"])
def test_a_grown_file_does_not_undo_a_correction(index, tmp_path, name):
    def line(doc_id, text):
        return f"{doc_id},{text}\n" if "csv" in name else json.dumps(row(doc_id, text)) + "\n"

    path = tmp_path / name
    content = "id,text\n" * ("csv" in name) + line("a", "red wine") + line("b", "green tea")
    path.write_text(content)
    index.ingest(path)
    index.add([row("a", "white wine")], replace=True)
    path.write_text(content := content + line("c", "salt"))
    assert done(index.ingest(path)) == (1, 0, 2, 0)
    assert done(index.ingest(path, sync=True)) == (0, 0, 3, 0)
    assert texts(index)["a"] == "white wine"
    path.write_text(content.replace("green", "black") + line("d", "rye"))
    index.ingest(path, replace=True)
    assert texts(index)["b"] == "black tea"


def test_an_unchanged_packed_file_does_not_undo_a_correction(index, tmp_path):
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(gzip.compress(json.dumps(row("a", "red wine")).encode()))
    index.ingest(path)
    index.add([row("a", "white wine")], replace=True)
    assert done(index.ingest(path, replace=True)) == (0, 0, 1, 0)
    assert done(index.ingest(path, replace=True, reread=True)) == (0, 1, 0, 0)


@pytest.mark.parametrize("sync", [False, True])
def test_a_rotation_neither_doubles_nor_reverts(index, write_jsonl, sync):
    feed = write_jsonl("f/feed.jsonl", [row("a", "red wine"), {"text": "no id"}, row("b", "tea")])
    index.ingest(feed.parent, sync=sync)
    index.add([row("a", "white wine")], replace=True)
    append(feed, row("b", "green tea"), row("c", "salt"))
    feed.rename(f"{feed}.1")
    append(feed, row("c", "sea salt"))
    for _ in range(2):
        summary = index.ingest(feed.parent, replace=True, sync=sync)
        assert sorted(texts(index).values()) == ["green tea", "no id", "sea salt", "white wine"]
    assert summary.commit is None


def test_equal_lines_are_numbered_on_in_a_grown_file(index, tmp_path):
    path = tmp_path / "log.txt"
    for copies in (1, 3, 4):
        path.write_text("red wine\n" * copies)
        index.ingest(path, lines=True)
    assert reference.stored(index)["red wine"] == (4, 4)
    assert done(index.ingest(path, lines=True, reread=True, sync=True)) == (0, 0, 4, 0)


def test_a_half_written_line_waits_without_a_watch(index, write_jsonl):
    path = write_jsonl("a.jsonl", [row("a", "red wine")])
    with path.open("a") as file:
        file.write('{"id": "b", "te')
    assert "last line of a.jsonl waits" in str(index.ingest(path))
    with path.open("a") as file:
        file.write('xt": "tea"}\n')
    assert done(index.ingest(path)) == (1, 0, 1, 0)


def test_a_file_read_by_lines_and_whole_counts_once(index, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("red wine\ntable salt\n")
    for lines, documents in ((True, 2), (False, 1), (True, 2)):
        index.ingest(path, lines=lines)
        assert (len(texts(index)), reference.stored(index)["red wine"]) == (documents, (1, 1))


def test_a_skipped_duplicate_enters_when_its_twin_goes(index, write_jsonl):
    index.add([row("a", "red wine")])
    path = write_jsonl("b.jsonl", [row("b", "red wine")])
    assert done(index.ingest(path, dedupe=True)) == (0, 0, 1, 0)
    index.remove("a")
    assert done(index.ingest(path, dedupe=True)) == (1, 0, 0, 0)


def test_an_overtaken_ingest_starts_again(index, write_jsonl):
    path = write_jsonl("a.jsonl", [row("a", "one")])
    index.ingest(path)
    append(path, row("a", "two"), {"text": "no id"})

    def rival(*_):
        if "three" not in path.read_text():
            append(path, row("a", "three"))
            index.ingest(path, replace=True)

    index.ingest(path, replace=True, progress=rival)
    assert sorted(texts(index).values()) == ["no id", "three"]


def test_an_empty_feed_succeeds_but_not_under_sync(index, tmp_path, cli):
    (path := tmp_path / "a.jsonl").touch()
    assert done(index.ingest(path)) == (0, 0, 0, 0)
    result = cli("ingest", index.path, "-", "--format", "json", stdin="")
    assert json.loads(result.stdout)["added"] == 0
    with pytest.raises(SourceError, match="holds no documents"):
        index.ingest(path, sync=True)


def test_a_quiet_pipe_is_committed_and_published(index, spawn, tmp_path):
    copy = type(index)(tmp_path / "copy.duckdb")
    options = ("--commit-every", 0.1, "--publish", copy.path)
    writer = spawn("ingest", index.path, "-", *options, stdin=subprocess.PIPE)
    print(json.dumps(row("a", "red wine")), file=writer.stdin, flush=True)
    deadline = time.monotonic() + 60
    while not (copy.path.exists() and texts(copy)):
        assert time.monotonic() < deadline and writer.poll() is None
        time.sleep(0.1)
    _, summary = writer.communicate(json.dumps(row("b", "tea")) + "\n", timeout=60)
    assert "2 added" in summary and "commit 2" in summary
    assert texts(copy) == {"a": "red wine", "b": "tea"}


def test_rows_in_an_unchanged_archive_do_not_undo_a_correction(index, tmp_path):
    def pack(text):
        with zipfile.ZipFile(tmp_path / "feed.zip", "w") as archive:
            archive.writestr("feed.jsonl", json.dumps(row("a", text)))
        return index.ingest(tmp_path / "feed.zip", replace=True)

    pack("red wine")
    index.add(row("a", "white wine"), replace=True)
    assert done(index.ingest(tmp_path / "feed.zip", sync=True)) == (0, 0, 1, 0)
    assert texts(index) == {"a": "white wine"}
    assert done(pack("dry sherry")) == (0, 1, 0, 0)


@pytest.mark.parametrize("opening", ["", "# newdoc id = a\n"])
def test_a_treebank_that_changes_only_its_parse_is_replaced(index, tmp_path, opening):
    def ingest(head, relation, **options):
        (path := tmp_path / "a.conllu").write_text(
            f"{opening}1\tred\tred\tADJ\t_\t_\t{head}\t{relation}\t_\t_\n"
            "2\twine\twine\tNOUN\t_\t_\t_\t_\t_\t_\n\n"
        )
        return done(index.ingest(path, reread=True, **options))

    ingest("_", "_")
    assert [ingest(2, "amod"), ingest(2, "amod")] == [(0, 1, 0, 0), (0, 0, 1, 0)]
    assert ingest(2, "compound", replace=True) == (0, 1, 0, 0)
    assert "compound" in index.query("select relation from tokens")[0].to_pylist()
    if opening:
        with pytest.raises(ConflictError):
            ingest(2, "amod")


def test_half_a_row_waits_in_a_table_that_has_grown(index, tmp_path):
    path = tmp_path / "feed.csv"
    for content, added in (("", 1), ("b,white wi", 0), ("b,white wine\n", 1)):
        path.write_text(f"id,text\na,tea\n{content}")
        assert done(index.ingest(path)) == (added, 0, int(bool(content)), 0)
    assert texts(index) == {"a": "tea", "b": "white wine"}


def test_a_null_in_parquet_blanks_no_document(index, tmp_path):
    index.add(row("a", "red wine"))
    rows = [row("a", None, shelf="top"), row("b", "tea", shelf="low")]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    index.ingest(tmp_path / "a.parquet", replace=True)
    assert held(index)["a"] == ("red wine", {"shelf": "top"})


def test_a_file_of_patches_may_change_a_field_of_prose(index, write_jsonl):
    title = {"title": "A long title for a note on red wine"}
    folder = write_jsonl("f/1.jsonl", [row("a", "red wine")]).parent
    write_jsonl("f/2.jsonl", [{"id": "a", **title}])
    assert index.ingest(folder, replace=True).text_fields == ["text"]
    assert held(index) == {"a": ("red wine", title)}
    assert index.ingest(folder, replace=True, reread=True).commit is None


def test_a_field_that_was_a_text_before_is_no_patch(index, write_jsonl):
    index.ingest(write_jsonl("1.jsonl", [{"id": "a", "review": "A rather dry red wine, it is"}]))
    index.ingest(write_jsonl("2.jsonl", [row("b", "tea")]))
    fix = write_jsonl("3.jsonl", [{"id": "a", "review": "A rather sweet white wine"}])
    index.ingest(fix, replace=True)
    assert held(index)["a"] == ("A rather sweet white wine", {})


def test_an_empty_folder_is_an_empty_feed(index, tmp_path):
    (tmp_path / "spool").mkdir()
    assert done(index.ingest(tmp_path / "spool")) == (0, 0, 0, 0)
    with pytest.raises(SourceError, match="holds no documents"):
        index.ingest(tmp_path / "spool", sync=True)


@pytest.mark.parametrize(
    ("name", "first", "more"),
    [
        ("a.jsonl.gz", '{"id": "a", "text": "red wine"}\n', '{"id": "b", "text": "green tea"}\n'),
        ("a.csv.gz", "id,text\na,red wine\nb,gre", "en tea\n"),
        ("a.csv", "id,text\na,red wine\nb,gre", "en tea\n"),
    ],
)
def test_a_grown_file_read_from_its_top_undoes_no_correction(index, tmp_path, name, first, more):
    path, pack = tmp_path / name, gzip.compress if name.endswith(".gz") else bytes
    path.write_bytes(pack(first.encode()))
    index.ingest(path, replace=True)
    index.add([row("a", "white wine")], replace=True)
    path.write_bytes(path.read_bytes() + pack(more.encode()))
    index.ingest(path, replace=True)
    assert texts(index) == {"a": "white wine", "b": "green tea"}


def test_a_half_written_quoted_cell_waits(index, tmp_path):
    path, content = tmp_path / "a.csv", 'id,text\na,red wine\nb,rose wine\nc,"green\ntea"\n'
    for size, ids in ((19, "a"), (-3, "ab"), (None, "abc")):
        path.write_text(content[:size])
        index.ingest(path)
        assert sorted(texts(index)) == list(ids)
    assert texts(index)["c"] == "green\ntea"
