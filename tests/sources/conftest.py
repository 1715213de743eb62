import json
import pickle
from typing import NamedTuple

import pytest

from collodb.sources.batch import ReadOptions
from collodb.sources.discovery import discover
from collodb.sources.splits import plan


class Read(NamedTuple):
    ids: list
    texts: list
    metadata: list
    lines: list
    bad: list
    batches: list


def _gather(batches):
    batches = list(batches)
    return Read(
        [doc_id for batch in batches for doc_id in batch.ids],
        [text for batch in batches for text in batch.texts],
        [json.loads(fields) for batch in batches for fields in batch.metadata],
        [line for batch in batches for line in batch.lines],
        [row.message for batch in batches for row in batch.bad],
        batches,
    )


@pytest.fixture
def gather():
    """Join batches into whole columns."""
    return _gather


@pytest.fixture
def splits_of(tmp_path):
    """Plan a path under `tmp_path`, and pass its splits through pickle as a cluster would."""

    def splits_of(name, **options):
        options = ReadOptions(**options)
        files = discover([tmp_path / name], tmp_path, tmp_path / "index.duckdb", options).files
        return pickle.loads(pickle.dumps(list(plan(files, options))))

    return splits_of


@pytest.fixture
def read(tmp_path, splits_of):
    """Write a file, if content is given, and read it."""

    def read(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return _gather(batch for split in splits_of(name, **options) for batch in split.read())

    return read
