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
    monkeypatch.setattr("collodb.text.words.cut", None)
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
