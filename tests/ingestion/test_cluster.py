"""A real scheduler and worker processes, on 127.0.0.1."""

import os
import signal
import socket

import pytest
import reference
from distributed import Client, LocalCluster

import collodb
from collodb.ingestion import cluster


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as local, Client(local) as made:
        yield made


@pytest.fixture
def corpus(write_jsonl, monkeypatch):
    monkeypatch.setattr("collodb.sources.splits.BATCH_SIZE", 4000)
    rows = reference.corpus(seed=5, size=200)
    return write_jsonl("corpus.jsonl", rows), reference.counts(row["text"] for row in rows)


def test_a_cluster_counts_as_one_machine_does(index, client, corpus, cli):
    path, counts = corpus
    cli("ingest", index.path, path, "--scheduler", client.scheduler.address)
    assert reference.stored(index) == counts
    assert index.ingest(path, scheduler=client).skipped == 200


def test_a_killed_worker_changes_nothing(index, client, corpus):
    path, counts = corpus
    victims = list(client.run(os.getpid).values())[:1]

    def kill(done, total):
        if victims and done > total / 2:
            os.kill(victims.pop(), signal.SIGKILL)

    index.ingest(path, scheduler=client, progress=kill)
    assert not victims and reference.stored(index) == counts


def test_a_file_that_workers_cannot_see(index, client, tmp_path, monkeypatch):
    index.add("red wine")
    path, read = tmp_path / "a.txt", cluster.Cluster.read
    path.write_text("tea")
    monkeypatch.setattr(cluster.Cluster, "read", lambda *a: path.unlink() or read(*a))
    with pytest.raises(collodb.SourceError, match=r"Cannot see a.txt"):
        index.ingest(path, scheduler=client)
    assert reference.stored(index) == reference.counts(["red wine"])


def test_no_scheduler(index, corpus, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # reserved, and not listening
        with pytest.raises(collodb.CollodbError, match="No Dask scheduler"):
            index.ingest(corpus[0], scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert not index.path.exists()
