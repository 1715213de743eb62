"""Ingests, updates and rankings, each as a ratio to a peer in the same run."""

import os
import sys
from functools import partial
from pathlib import Path

import duckdb
from corpora import write
from harness import COLLODB, Bench, alternate, fresh, row, run, timed, versus

import collodb
from collodb.analysis.measures import MEASURES


class Speed(Bench):
    sections = ("counting", "gensim", "cores", "unchanged", "start_up", "updates")

    def sets(self):
        corpora = self.corpora
        yield "speeches", corpora.plain("un-debates")
        yield "novels", corpora.plain("english-novels")
        yield "short documents", corpora.short()

    def count_and_rank(self, corpus, max_n, python=sys.executable):
        command = Path(python).with_name("collodb")
        counting = run(command, "ingest", fresh(self.db), corpus, "--max-n", max_n)
        return counting.seconds + run(command, "top", self.db).seconds

    def race(self, max_n, *peers):
        def theirs(peer, corpus):
            if peer == "1.0.0":
                return self.count_and_rank(corpus, max_n, self.args.old)
            return self.peer(peer, corpus, max_n).seconds

        for name, corpus in self.sets():
            jobs = [partial(theirs, peer, corpus) for peer in peers]
            mine = partial(self.count_and_rank, corpus, max_n)
            ours, *others = alternate(self.args.runs, mine, *jobs)
            for peer, seconds in zip(peers, others, strict=True):
                versus(f"{name}, to {max_n}-grams", ours, peer, seconds)

    def counting(self):
        self.race(2, "polars-corpus")
        self.race(3, "polars", "1.0.0")

    def gensim(self):
        self.race(2, "gensim")

    def cores(self):
        """The serial share that Amdahl's law gives for the times on one core and on all."""
        cores, corpus = os.sched_getaffinity(0), self.corpora.short()

        def on(some):
            os.sched_setaffinity(0, some)
            return self.ingest(corpus).seconds

        one, every = alternate(self.args.runs, partial(on, [min(cores)]), partial(on, cores))
        share = (every / one * len(cores) - 1) / (len(cores) - 1)
        row(f"one core {one:.1f} s", f"{len(cores)} cores {every:.1f} s", f"serial {share:.0%}")

    def unchanged(self):
        for name, corpus in (*self.sets(), ("a folder of speeches", self.corpora.folder())):
            first, again = alternate(
                self.args.runs,
                lambda corpus=corpus: self.ingest(corpus).seconds,
                lambda corpus=corpus: run(COLLODB, "ingest", self.db, corpus).seconds,
            )
            versus(f"{name}, unchanged", again, "first ingest", first)

    def start_up(self):
        self.ingest(self.corpora.plain("code-civil"))
        floor, helping, ranking = alternate(
            5 * self.args.runs,
            lambda: run(sys.executable, "-c", "import duckdb, typer").seconds,
            lambda: run(COLLODB, "--help").seconds,
            lambda: run(COLLODB, "top", self.db).seconds,
        )
        for work, seconds in (("--help", helping), ("top, small index", ranking)):
            row(
                work,
                f"{seconds:.2f} s",
                f"imports {floor:.2f} s",
                f"{seconds / floor:.1f}× as long",
            )

    def updates(self):
        corpus, times = self.corpora.large(100), 2 * self.args.runs + 1
        (recount,) = alternate(2, lambda: self.peer("polars", corpus, 3).seconds)
        self.ingest(corpus)
        batches = iter(self.corpora.updates(3 * times))

        def report(work, *jobs):
            versus(work, max(alternate(times, *jobs)), "recount", recount)

        with collodb.Index(self.db) as index:

            def change(method, *arguments, **options):
                return timed(method, *arguments, **options) + timed(index.top)

            added = [next(batches) for _ in range(times)]
            pending = iter(added)
            report("add 100 documents, then top", lambda: change(index.add, next(pending)))
            pending = (
                [old | {"text": new["text"]} for old, new in zip(batch, next(batches), strict=True)]
                for batch in added
            )
            report("replace them", lambda: change(index.add, next(pending), replace=True))
            pending = ([document["id"] for document in batch] for batch in added)
            report("remove them", lambda: change(index.remove, next(pending)))
            for n in (2, 3):
                jobs = [partial(timed, index.top, n, measure) for measure in MEASURES]
                report(f"top -n {n}, slowest measure, after updates", *jobs)
            report("top by Fisher's p", partial(timed, index.top, measure="p_fisher"))
            report("top --word peace", partial(timed, index.top, word="peace"))
            for phrase in ("stock market", "human rights", "of the"):
                report(f'score "{phrase}"', partial(timed, index.score, phrase))
        with duckdb.connect(self.db, read_only=True) as plain:
            sql = "select ngram, llr from collocations where n = {} order by llr desc limit 20"
            for n in (2, 3):
                report(
                    f"plain SQL, n = {n}",
                    lambda n=n: timed(lambda: plain.sql(sql.format(n)).fetchall()),
                )

        def through_cli():
            path = write(fresh(self.args.work / "update.jsonl"), next(batches))
            return (
                run(COLLODB, "ingest", self.db, path).seconds + run(COLLODB, "top", self.db).seconds
            )

        report("add and top through the CLI", through_cli)


if __name__ == "__main__":
    Speed().main()
