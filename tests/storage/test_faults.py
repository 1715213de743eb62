"""Kills and full disks. tests/benchmarks/faults.py does the same at more moments and at scale."""

import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import reference

WORK = """
import sys, collodb, collodb.ingestion.runs, collodb.ingestion.job as job
import collodb.sources.rows as rows
rows.BATCH_DOCUMENTS, job.PATIENCE = 10, 0
index = collodb.Index(sys.argv[1])
print(flush=True)
index.ingest(sys.argv[2], replace=True)
index.ingest(sys.argv[3], replace=True)
index.remove(where="year = 2001")
index.compact()
"""


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_loses_nothing(index, write_jsonl, seed):
    first, second = reference.corpus(1, 40), reference.corpus(2, 20)
    paths = write_jsonl("a.jsonl", first), write_jsonl("b.jsonl", second)
    command = [sys.executable, "-c", WORK, index.path, *paths]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        time.sleep(random.Random(seed).uniform(seed, seed + 1) / 4)
        process.send_signal(signal.SIGINT if seed == 3 else signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
    assert not index.path.exists() or not index.check()
    subprocess.run(command, check=True, capture_output=True)
    kept = [row["text"] for row in second + first[20:] if row["year"] != 2001]
    assert reference.stored(index) == reference.counts(kept)


def test_a_full_disk(index, spawn, write_jsonl):
    index.add("red wine")
    rng = random.Random(0)
    texts = [" ".join(f"w{rng.randrange(10**6)}" for _ in range(1000)) for _ in range(100)]
    path = write_jsonl("a.jsonl", [{"text": text} for text in texts])

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    for words in (("ingest", index.path, path), ("compact", index.path)):
        process = spawn(*words, preexec_fn=cap)
        message = process.stderr.read()
        assert process.wait() == 1 and "File too large" in message and "Traceback" not in message
        assert reference.stored(index) == reference.counts(["red wine"])
    assert index.ingest(path).added == 100 and not index.check()
