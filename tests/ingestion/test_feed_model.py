"""Random feeds against a naive model, which replays all of their rows from the start."""

import json
import random

import pytest
import reference

WORDS = ["red", "wine", "green", "tea", "sea", "salt"]


def version(chance, ids):
    text = " ".join(chance.choices(WORDS, k=3))
    return {"id": chance.choice(ids), "text": text, "year": chance.randrange(2)}


def event(chance, ids):
    doc_id = chance.choice(ids)
    patch = {"id": doc_id, chance.choice(["year", "shelf"]): chance.randrange(3)}
    others = [patch, {"id": doc_id, "gone": True}]
    return chance.choice([version(chance, ids), version(chance, ids), *others])


def replay(files):
    documents = {}
    for row in (row for name in sorted(files) for row in files[name]):
        if row.get("gone"):
            documents.pop(row["id"], None)
        elif "text" in row:
            documents[row["id"]] = row
        elif row["id"] in documents:
            documents[row["id"]] = documents[row["id"]] | row
    return documents


def agree(index, files, folder, **options):
    for path in folder.glob("*.jsonl"):
        path.unlink()
    for name, rows in files.items():
        (folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    index.ingest(folder, **options)
    held = {
        row["doc_id"]: {"id": row["doc_id"], "text": row["text"], **json.loads(row["metadata"])}
        for row in index.query("from texts").to_pylist()
    }
    assert held == replay(files)
    assert index.ingest(folder, **options).commit is None


@pytest.mark.parametrize("seed", [3])
def test_growing_feeds_equal_a_replay(index, tmp_path, batching, seed):
    chance, ids = random.Random(seed), list("abcde")
    (folder := tmp_path / "feeds").mkdir()
    files = {"0.jsonl": [version(chance, [doc_id]) for doc_id in ids]}
    for _ in range(4):
        for name in chance.sample(["0.jsonl", "1.jsonl", "2.jsonl"], chance.randint(1, 2)):
            files.setdefault(name, []).extend(
                event(chance, ids) for _ in range(chance.randint(1, 3))
            )
        agree(index, files, folder, replace=True, delete_field="gone")
    assert reference.stored(index) == reference.counts(r["text"] for r in replay(files).values())
    assert not index.check()


@pytest.mark.parametrize("seed", [1])
def test_synced_files_equal_a_replay(index, tmp_path, batching, seed):
    chance, ids = random.Random(seed), list("abcdef")
    (folder := tmp_path / "feeds").mkdir()
    files = {}
    for _ in range(5):
        rows = files.setdefault(f"{chance.randrange(3)}.jsonl", [])
        if rows and chance.random() < 0.6:
            del rows[chance.randrange(len(rows))]
        for _ in range(chance.randint(not rows, 2)):
            rows.insert(chance.randint(0, len(rows)), version(chance, ids))
        if len(files) > 1 and chance.random() < 0.3:
            del files[chance.choice(sorted(files))]
        agree(index, files, folder, sync=True, yes=True)
    assert reference.stored(index) == reference.counts(r["text"] for r in replay(files).values())
