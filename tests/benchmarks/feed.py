"""A live feed beside two readers, with a writer that is killed now and then.

The feed has 50 documents a second: 40 new and 10 corrected. Once it is a minute old, as many are
deleted as are added, so the index's size should level off. The exit status is 1 if an acknowledged
row was lost, a read failed, or the end state differs from a fresh build.
"""

import argparse
import json
import multiprocessing
import random
import subprocess
import sys
import threading
import time
from bisect import bisect_left
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from corpora import Corpora, rows
from harness import COLLODB, fresh, row, run

import collodb

TICK = 0.1
WINDOW = 2400
RULES = ("--replace", "--delete-field", "deleted")
FINGERPRINT = """
    select count(*), sum(hash(ngram, freq, doc_freq)) from ngrams
    union all select count(*), sum(hash(word, freq, doc_freq)) from unigrams
    union all select count(*), sum(hash(doc_id, tokens, metadata)) from documents
"""


class Producer(threading.Thread):
    """Appends to the feed. A row has its place in `seq`, and each tick ends in a new document."""

    def __init__(self, path, texts, seconds):
        super().__init__(daemon=True)
        self.path, self.texts, self.seconds = path, cycle(texts), seconds
        self.rows, self.ticks = [], []

    def run(self):
        chance, live, began = random.Random(0), [], time.time()
        with self.path.open("ab", buffering=0) as file:
            for tick in range(int(self.seconds / TICK)):
                time.sleep(max(0, began + tick * TICK - time.time()))
                new = [{"id": live.pop(0), "deleted": True} for _ in live[WINDOW:]]
                if live:
                    new.append({"id": chance.choice(live), "text": next(self.texts)})
                    new.append({"id": chance.choice(live), "shelf": tick})
                for number in range(4):
                    live.append(f"feed/{tick}/{number}")
                    new.append({"id": live[-1], "text": next(self.texts)})
                new = [event | {"seq": seq} for seq, event in enumerate(new, len(self.rows) + 1)]
                self.rows += [{"id": e["id"], "seq": e["seq"], "gone": "deleted" in e} for e in new]
                file.write("".join(json.dumps(event) + "\n" for event in new).encode())
                self.ticks.append((time.time(), len(self.rows)))

    def state(self, seq):
        last = {event["id"]: event for event in self.rows[:seq]}
        return {doc_id: event["seq"] for doc_id, event in last.items() if not event["gone"]}


class Writer:
    """A watch. Its summaries count every row of the feed so far, which is its acknowledgement."""

    def __init__(self, db, feed):
        command = [COLLODB, "ingest", db, feed, "--watch", *RULES, "--format", "json"]
        with db.with_suffix(".log").open("a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log)
        self.acknowledged, self.up, self.down = 0, float("inf"), float("inf")
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()

    def listen(self):
        for summary in map(json.loads, self.process.stdout):
            self.acknowledged = sum(summary[n] for n in ("added", "replaced", "skipped", "removed"))
            self.up = min(self.up, time.time())

    def megabytes(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * 4096 / 1e6

    def kill(self):
        self.down = time.time()
        self.process.kill()
        self.process.wait()
        self.listener.join()


def read(db, job, text, stop, results):
    """Note when each call began and ended, and what it gave."""
    index, calls, failures = collodb.Index(db), [], []
    newest = "select max((metadata->>'seq')::bigint) from documents where commit = "
    jobs = {
        "top": lambda: len(index.top()),
        "keyphrases": lambda: len(index.keyphrases(text=text)),
        "probe": lambda: index.query(newest + "(select max(commit) from commits)")[0][0].as_py(),
    }
    while not stop.wait(TICK if job == "probe" else 0):
        began = time.time()
        try:
            value = jobs[job]()
            calls.append((began, time.time(), value or 0))
        except Exception as error:
            failures.append(repr(error))
    results.put((job, calls, failures))


def is_intact(db, producer, acknowledged):
    """Whether the index is the feed up to some row, at or past the last one acknowledged."""
    sql = "select doc_id, (metadata->>'seq')::bigint from documents where doc_id like 'feed/%'"
    held = dict(zip(*collodb.Index(db).query(sql).to_pydict().values(), strict=True))
    reached = max(held.values(), default=0)
    return reached >= acknowledged and held == producer.state(reached)


def delays(producer, writers, probes):
    """From each append until a reader had seen it, while one writer was up all the while."""
    seen = np.maximum.accumulate([seq for *_, seq in probes]).tolist()
    for appended, seq in producer.ticks:
        visible = probes[min(bisect_left(seen, seq), len(probes) - 1)][1]
        for writer in writers:
            if writer.up <= appended < writer.down - 5:
                yield visible - appended


def quantiles(values):
    found = np.quantile(list(values) or [np.nan], [0.5, 0.95, 1])
    return "median {:.2f} s, 95th percentile {:.2f} s, longest {:.2f} s".format(*found)


def by_quarter(samples, column):
    parts = np.array_split(np.array(samples)[:, column], 4)
    return ", ".join(f"{part.max():,.0f}" for part in parts if len(part)) + " MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with data/")
    parser.add_argument("work", type=Path, help="a folder for corpora and indexes")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--millions", type=int, default=30, help="of words in the index at first")
    args = parser.parse_args()
    corpora, db, feed = (
        Corpora(args.shared, args.work),
        args.work / "feed.duckdb",
        args.work / "feed.jsonl",
    )
    base = corpora.large(args.millions)
    texts = [r["text"] for r in islice(rows(corpora.short()), int(50 * args.seconds))]
    run(COLLODB, "ingest", fresh(db), base)
    feed.write_text("")

    context = multiprocessing.get_context("spawn")
    stop, results = context.Event(), context.Queue()
    for job in ("top", "keyphrases", "probe"):
        context.Process(target=read, args=(db, job, texts[0], stop, results), daemon=True).start()
    producer, writers, samples, lost = (
        Producer(feed, texts, args.seconds),
        [Writer(db, feed)],
        [],
        0,
    )
    chance, began, span = random.Random(1), time.time(), args.seconds / (args.kills + 1)
    kills = [began + span * (kill + chance.uniform(0.6, 1.4)) for kill in range(args.kills)]
    producer.start()
    try:
        while producer.is_alive() or writers[-1].acknowledged < len(producer.rows):
            time.sleep(TICK)
            if writers[-1].process.poll() is not None or time.time() > began + args.seconds + 120:
                sys.exit(f"The writer failed, or fell behind: see {db.with_suffix('.log')}")
            samples.append((db.stat().st_size / 1e6, writers[-1].megabytes()))
            if kills and time.time() > kills[0]:
                del kills[0]
                writers[-1].kill()
                lost += not is_intact(db, producer, writers[-1].acknowledged)
                writers.append(Writer(db, feed))
        time.sleep(1)
    finally:
        writers[-1].kill()
        stop.set()
    readers = {job: rest for job, *rest in (results.get() for _ in range(3))}
    lost += not is_intact(db, producer, len(producer.rows))

    run(COLLODB, "ingest", anew := fresh(args.work / "feed-anew.duckdb"), base)
    run(COLLODB, "ingest", anew, feed, *RULES)
    index = collodb.Index(db)
    is_equal = (
        index.query(FINGERPRINT) == collodb.Index(anew).query(FINGERPRINT) and not index.check()
    )
    failures = [failure for _, found in readers.values() for failure in found]
    row("feed", f"{len(producer.rows):,} rows in {args.seconds:g} s into {args.millions}M words")
    row("kills; with acknowledged rows lost", f"{len(writers) - 1}; {lost}")
    row("from append to visible", quantiles(delays(producer, writers, readers["probe"][0])))
    for job, (calls, _) in readers.items():
        row(f"{len(calls):,} reads: {job}", quantiles(end - start for start, end, _ in calls))
    row("failed reads", len(failures), *failures[:1])
    row("largest file size in each quarter", by_quarter(samples, 0))
    row("the writer's peak memory in each quarter", by_quarter(samples, 1))
    row("the end state equals a fresh build", "yes" if is_equal else "NO")
    sys.exit(bool(lost or failures or not is_equal))


if __name__ == "__main__":
    main()
