import os
import shutil

import pytest
import reference

import collodb
from collodb import ConflictError, SourceError, UsageError
from collodb.sources import discovery


def done(summary):
    return summary.added, summary.replaced, summary.skipped, summary.removed


def test_a_text_file_is_skipped_or_replaced(index, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("red wine")
    (tmp_path / "texts/b.txt").write_text("green tea")
    (tmp_path / "texts/c.png").write_bytes(b"\x89PNG")
    first = index.ingest(tmp_path / "texts")
    assert (done(first), first.passed_over) == ((2, 0, 0, 0), 1)
    (tmp_path / "texts/a.txt").write_text("old wine")
    assert done(index.ingest(tmp_path / "texts")) == (0, 1, 1, 0)
    assert reference.ids(index) == ["texts/a.txt", "texts/b.txt"]
    assert reference.stored(index) == reference.counts(["old wine", "green tea"])


def test_an_untouched_file_is_not_read_but_a_backdated_one_is(index, tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "_SETTLING_NS", 0)
    path = tmp_path / "a.txt"
    path.write_text("red wine")
    index.ingest(path)
    with monkeypatch.context() as patch:
        patch.setattr("collodb.sources.readers._content", None)
        assert done(index.ingest(path, sync=True)) == (0, 0, 1, 0)
    before = path.stat()
    path.write_text("old wine")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert done(index.ingest(path)) == (0, 1, 0, 0)


@pytest.mark.parametrize("with_texts", [True, False])
def test_moving_the_index_doubles_nothing(tmp_path, with_texts):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.txt").write_text("red wine")
    collodb.Index(tmp_path / "old/i.duckdb").ingest(tmp_path / "old/a.txt")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    text = tmp_path / ("new" if with_texts else "old") / "a.txt"
    assert done(collodb.Index(tmp_path / "new/i.duckdb").ingest(text)) == (0, 0, 1, 0)


def test_a_changed_row_needs_replace(index, write_jsonl):
    index.ingest(write_jsonl("a.jsonl", [{"id": 1, "text": "red wine", "year": 1}]))
    same = write_jsonl("b.jsonl", [{"year": 1, "text": "red wine", "id": "1"}])
    assert done(index.ingest(same)) == (0, 0, 1, 0)
    other = write_jsonl("c.jsonl", [{"id": 1, "text": "red wine", "year": 2}])
    with pytest.raises(ConflictError, match=r"c.jsonl, line 1.*--replace.*--id-prefix"):
        index.ingest(other)
    assert done(index.ingest(other, id_prefix="c/")) == (1, 0, 0, 0)
    assert done(index.ingest(other, replace=True)) == (0, 1, 0, 0)
    assert set(index.query("from documents", where="year = 2")["doc_id"].to_pylist()) == {
        "c/1",
        "1",
    }


def test_one_id_twice_names_both_places(index, write_jsonl, batching):
    twice = [{"id": "x", "text": "a"}, {"id": "x", "text": "a"}, {"id": "x", "text": "b"}]
    with pytest.raises(ConflictError, match=r"a.jsonl, line 1 .* a.jsonl, line 3"):
        index.ingest(write_jsonl("a.jsonl", twice))


def test_equal_rows_without_ids_all_count_once(index, write_jsonl, batching):
    lines = [{"text": "red wine"}, {"text": "tea"}, {"text": "red wine"}]
    first = index.ingest(write_jsonl("a.jsonl", lines))
    assert (done(first), first.duplicates) == ((3, 0, 0, 0), 1)
    assert done(index.ingest(write_jsonl("a.jsonl", [lines[0], *lines]))) == (1, 0, 3, 0)
    assert reference.stored(index)["red wine"] == (3, 3)


def test_strings_are_always_added_unless_deduped(index):
    index.add(["red wine", ""])
    again = index.add(["red wine", ""])
    assert (again.added, again.duplicates, again.empty) == (2, 1, 1)
    assert done(index.add(["red wine", "tea", "tea"], dedupe=True)) == (1, 0, 2, 0)


def test_fields_are_remembered(index, write_jsonl):
    row = {"key": "k", "head": "red", "text": "wine", "id": 5}
    index.ingest(write_jsonl("a.jsonl", [row]), text_field=["head", "text"], id_field="key")
    summary = index.ingest(write_jsonl("b.jsonl", [row | {"key": "m"}]))
    assert "text from head, text; ids from key" in str(summary)
    assert reference.stored(index) == {"red": (2, 2), "wine": (2, 2)}


def test_a_dry_run_changes_nothing(index, write_jsonl, batching):
    path = write_jsonl("a.jsonl", [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}])
    assert done(index.ingest(path, dry_run=True)) == (2, 0, 0, 0)
    assert not index.path.exists()
    index.ingest(path)
    before = index.path.read_bytes()
    write_jsonl("a.jsonl", [{"id": 1, "text": "c"}, {"id": 3, "text": "d"}])
    assert done(index.ingest(path, sync=True, dry_run=True)) == (1, 1, 0, 1)
    assert index.remove("1", dry_run=True).removed == 1
    assert index.path.read_bytes() == before


def test_settings_that_change_counts_are_fixed(index):
    index.add("Red wine", max_n=2, keep_case=True)
    index.add("Red tea")
    for wish in ({"max_n": 3}, {"keep_case": False}, {"normalize": "stem", "language": "en"}):
        with pytest.raises(ConflictError, match="rebuild"):
            index.add("more", **wish)
    with pytest.raises(UsageError, match="rebuild"):
        index.top(3)
    assert reference.stored(index)["Red"] == (2, 2)


def test_a_bad_row_says_what_was_committed(index, tmp_path, batching):
    path, good = tmp_path / "a.jsonl", '{"text": "red wine"}\n' * 3
    path.write_text(good + "{oops\n")
    with pytest.raises(SourceError, match=r"(?s)line 4.*(Nothing was|Committed so far: \d added)"):
        index.ingest(path)
    assert len(index.ingest(path, skip_bad=True).bad) == 1
    path.write_text(good + '{"text": "tea"}\n')
    index.ingest(path)
    assert reference.stored(index) == reference.counts(["red wine"] * 3 + ["tea"])


def test_remove_refuses_a_typo_but_can_run_again(index, rows):
    index.add(rows)
    with pytest.raises(collodb.CollodbError, match="'nope'"):
        index.remove("d1", "nope")
    assert index.remove("d1").removed == 1
    assert done(index.remove("d1")) == (0, 0, 1, 0)
    index.remove(where="year >= 2002 and country != 'FRA'")
    kept = [r for r in rows if r["id"] != "d1" and (r["year"] < 2002 or r["country"] == "FRA")]
    assert reference.stored(index) == reference.counts(row["text"] for row in kept)


@pytest.mark.parametrize("normalize", ["stem", "lemma"])
def test_a_language_that_cannot_be_normalised_leaves_no_index(index, normalize):
    with pytest.raises(UsageError, match="'th'"):
        index.add("a word", normalize=normalize, language="th")
    assert not index.path.exists()
