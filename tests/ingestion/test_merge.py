import pytest
import reference

import collodb
from collodb import ConflictError


@pytest.fixture
def shard(tmp_path):
    def make(name, rows, **options):
        made = collodb.Index(tmp_path / f"{name}.duckdb")
        made.add(rows, **options)
        return made.path

    return make


@pytest.mark.parametrize("options", [{"max_n": 4}, {"normalize": "stem", "language": "en"}])
def test_a_merge_equals_one_ingest(index, shard, rows, options, monkeypatch):
    rows = [*rows, {"id": "plural", "text": "stock markets, red wines"}]
    parts = [shard("a", rows[:15], **options), shard("b", rows[10:], **options)]
    whole = collodb.Index(shard("whole", rows, **options))
    before = [part.read_bytes() for part in parts]
    monkeypatch.setattr("collodb.text.encoding.encode", None)
    monkeypatch.setattr("collodb.derived.blocks.SIZE", 60)
    summary = index.merge(parts)
    assert (summary.added, summary.skipped) == (len(rows), 5)
    for view in ("documents", "unigrams", "scores"):
        assert index.query(f"from {view} order by 1") == whole.query(f"from {view} order by 1")
    assert index.merge(parts[0]).skipped == 15
    assert [part.read_bytes() for part in parts] == before
    assert not index.check()


def test_conflicts_are_refused_before_any_commit(index, shard):
    a = shard("a", [{"id": "1", "text": "red wine"}])
    b = shard("b", [{"id": "2", "text": "new"}, {"id": "1", "text": "green tea"}])
    with pytest.raises(ConflictError, match=r"--replace.*--id-prefix"):
        index.merge(a, b)
    assert not index.path.exists()
    index.merge(a, b, replace=True)
    index.merge(a, id_prefix="a/")
    assert reference.stored(index) == reference.counts(["red wine", "new", "green tea"])
    with pytest.raises(ConflictError, match="max-n"):
        index.merge(shard("c", ["x"], max_n=2))


def test_a_merged_row_stays_while_another_feed_holds_it(index, write_jsonl, tmp_path):
    feed = [{"id": number, "text": f"story {number}"} for number in (1, 2, 3)]
    part = collodb.Index(tmp_path / "part.duckdb")
    part.ingest(write_jsonl("a.jsonl", feed), write_jsonl("b.jsonl", feed[:1]))
    index.merge(part.path)
    assert index.ingest(write_jsonl("a.jsonl", feed[1:]), sync=True).removed == 0


def test_shards_with_roots_of_their_own_equal_one_ingest(index, tmp_path, write_jsonl):
    for name in "ab":
        write_jsonl(f"{name}/docs/rows.jsonl", [{"text": "sea salt"}])
        (tmp_path / name / "docs/1.txt").write_text(f"wine {name}")
        collodb.Index(tmp_path / name / "x.duckdb").ingest(tmp_path / name / "docs")
    assert index.merge(tmp_path.glob("*/x.duckdb")).added == 4
    for name in "ab":
        summary = index.ingest(tmp_path / name / "docs", sync=True)
        assert (summary.skipped, summary.commit) == (2, None)


def test_merging_versions_again_makes_no_commit(index, shard, batching):
    parts = [shard(text, [{"id": "1", "text": text}]) for text in ("red", "white")]
    index.merge(parts, replace=True)
    assert index.merge(parts, replace=True).commit is None
    assert reference.stored(index) == reference.counts(["white"])
