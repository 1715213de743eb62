"""Memory, growth and file size; exact counts on extreme inputs; kills; merges and clusters."""

import random
import signal
import subprocess
import time

import psutil
from corpora import rows, write
from harness import COLLODB, Bench, alternate, fresh, row, run, versus

import collodb

DIGEST = """
select count(*), sum(freq), sum(hash(word, freq, doc_freq))
from (from unigrams union all select ngram, freq, doc_freq from ngrams)
"""


def digest(path):
    return collodb.Index(path).query(DIGEST).to_pylist()


def counts(path, *phrases):
    found = collodb.Index(path).score(phrases)
    return list(zip(found["freq"].to_pylist(), found["doc_freq"].to_pylist(), strict=True))


class Scale(Bench):
    sections = ("growth", "large", "extremes", "kills", "merging", "cluster")

    def measure(self, name, corpus, *options):
        result = self.ingest(corpus, *options)
        text = sum(len(document["text"].encode()) for document in rows(corpus))
        size = f"{self.db.stat().st_size / text:.2f}× the text"
        row(name, f"{result.seconds:.1f} s", f"{result.gigabytes:.2f} GB", size)

    def growth(self):
        self.measure("31M words of speeches", self.corpora.plain("un-debates"))
        self.measure("19M words in short documents", self.corpora.short())
        corpus = self.corpora.many(100)
        self.measure("100M words", corpus)
        self.measure("100M words, --memory-limit 1GB", corpus, "--memory-limit", "1GB")

    def large(self):
        self.measure("400M words", self.corpora.large(400))

    def extremes(self):
        def report(name, path, documents, wanted, *options):
            result = self.ingest(write(self.args.work / path, documents), *options)
            assert counts(self.db, *wanted) == list(wanted.values())
            run(COLLODB, "check", self.db)
            row(name, f"{result.seconds:.1f} s", f"{result.gigabytes:.2f} GB", "exact")

        wide = (
            {"text": " ".join(f"w{i + j}" for j in range(1000))} for i in range(0, 3_000_000, 500)
        )
        wanted = {"w2999001 w2999002 w2999003 w2999004 w2999005": (2, 2), "w0 w2097153": (0, 0)}
        report("3M distinct words, --max-n 5", "wide.jsonl", wide, wanted, "--max-n", 5)
        lines = ({"id": i, "text": f"order {i % 1000} is on its way"} for i in range(10**6))
        wanted = {"on its way": (10**6, 10**6), "order 7 is": (1000, 1000)}
        report("a million one-line documents", "lines.jsonl", lines, wanted)

        speeches = self.corpora.plain("un-debates")
        digests = []
        for threads in (1, 2, 7):
            self.ingest(speeches, "--threads", threads)
            digests.append(digest(self.db))
        assert digests[0] == digests[1] == digests[2]
        phrases = ["the", "united nations", "peace and security"]
        wanted = {
            p: (freq, 1) for p, (freq, _) in zip(phrases, counts(self.db, *phrases), strict=True)
        }
        whole = [{"text": "\n\n".join(document["text"] for document in rows(speeches))}]
        report("one document of 195 MB", "whole.jsonl", whole, wanted)

    def kills(self):
        """Fifty kills at random moments of five jobs. After each, `check`; then a rerun."""
        documents = list(rows(self.corpora.plain("un-debates")))[:600]
        changed = [document | {"text": document["text"][::-1]} for document in documents[::3]]
        first = write(self.args.work / "first.jsonl", documents[:300])
        second = write(self.args.work / "second.jsonl", documents[300:])
        third = write(self.args.work / "third.jsonl", changed)
        jobs = [
            ("ingest", first),
            ("ingest", second),
            ("ingest", third, "--replace"),
            ("remove", "--where", "year % 2 = 0"),
            ("compact",),
        ]
        fresh(self.db)
        clean = [
            (run(COLLODB, verb, self.db, *rest).seconds, digest(self.db)) for verb, *rest in jobs
        ]
        rng, killed = random.Random(0), 0
        while killed < 50:
            fresh(self.db)
            before = None
            for (verb, *rest), (seconds, wanted) in zip(jobs, clean, strict=True):
                with subprocess.Popen(
                    [COLLODB, verb, self.db, *rest], stderr=subprocess.DEVNULL
                ) as job:
                    time.sleep(rng.uniform(0.2, seconds))
                    job.kill()
                killed += job.returncode == -signal.SIGKILL
                if self.db.exists():
                    assert not collodb.Index(self.db).check()
                    assert before is None or digest(self.db) in (before, wanted)
                run(COLLODB, verb, self.db, *rest)
                assert (before := digest(self.db)) == wanted
        row(f"{killed} kills", "every check passed, and every rerun equalled a clean build")

    def merging(self):
        speeches = self.corpora.plain("un-debates")
        documents, shards = list(rows(speeches)), []
        for part in range(4):
            shards.append(fresh(self.args.work / f"shard{part}.duckdb"))
            run(
                COLLODB,
                "ingest",
                shards[-1],
                write(shards[-1].with_suffix(".jsonl"), documents[part::4]),
            )
        merged = self.db.with_name("merged.duckdb")
        merging, ingesting = alternate(
            self.args.runs,
            lambda: run(COLLODB, "merge", fresh(merged), *shards).seconds,
            lambda: self.ingest(speeches).seconds,
        )
        assert digest(merged) == digest(self.db)
        versus("merge 4 shards of the speeches", merging, "one ingest", ingesting)

    def cluster(self):
        from distributed import LocalCluster

        corpus = self.corpora.large(100)
        self.ingest(corpus)
        wanted = digest(self.db)
        options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(n_workers=2, memory_limit="6GB", **options) as local:
            others = [psutil.Process(), *(psutil.Process(w.pid) for w in local.workers.values())]

            def cpu():
                return [sum(process.cpu_times()[:2]) for process in others]

            before = cpu()
            result = self.ingest(corpus, "--scheduler", local.scheduler_address)
            scheduler, *workers = (b - a for a, b in zip(before, cpu(), strict=True))
        assert digest(self.db) == wanted
        share = result.cpu / (result.cpu + scheduler + sum(workers))
        row("100M words on 2 workers", f"{result.seconds:.1f} s", f"{result.gigabytes:.2f} GB")
        cpus = (
            f"coordinator {result.cpu:.1f}, scheduler {scheduler:.1f}, workers {sum(workers):.1f}"
        )
        row("CPU seconds", cpus, f"{share:.0%} on the coordinator")


if __name__ == "__main__":
    Scale().main()
