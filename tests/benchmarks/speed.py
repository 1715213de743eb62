"""Ingests, updates and rankings, each as a ratio to a peer in the same run."""

import sys
from functools import partial
from statistics import fmean

import duckdb
from corpora import write
from harness import COLLODB, Bench, alternate, fresh, row, run, timed, versus

import collodb
from collodb.analysis.measures import MEASURES


class Speed(Bench):
    sections = ("counting", "slow_peers", "unchanged", "start_up", "updates", "many_updates")

    def sets(self):
        corpora = self.corpora
        yield "speeches", corpora.plain("un-debates")
        yield "novels", corpora.plain("english-novels")
        yield "short documents", corpora.short()

    def count_and_rank(self, corpus, max_n):
        return self.ingest(corpus, "--max-n", max_n).seconds + run(COLLODB, "top", self.db).seconds

    def race(self, times, max_n, *peers):
        for name, corpus in self.sets():
            jobs = [lambda p=peer, c=corpus: self.peer(p, c, max_n).seconds for peer in peers]
            ours, *theirs = alternate(times, partial(self.count_and_rank, corpus, max_n), *jobs)
            for peer, seconds in zip(peers, theirs, strict=True):
                versus(f"{name}, to {max_n}-grams", ours, peer, seconds)

    def counting(self):
        self.race(self.args.runs, 2, "polars-corpus")
        self.race(self.args.runs, 3, "duckdb", "polars")

    def slow_peers(self):
        self.race(self.args.runs, 2, "gensim", "nltk")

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
        (recount,) = alternate(self.args.runs, lambda: self.peer("polars", corpus, 3).seconds)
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

    def many_updates(self):
        corpus, batches = self.corpora.large(100), self.corpora.updates(500)
        self.ingest(corpus)
        with collodb.Index(self.db) as index:
            costs = [timed(index.add, batch) for batch in batches]
        first, mean = fmean(costs[:10]), fmean(costs)
        row("mean of 500 adds", f"{mean:.2f} s", f"first ten {first:.2f} s", f"{mean / first:.2f}×")
        worn = self.db.rename(self.db.with_name("worn.duckdb"))
        extra = write(self.args.work / "500.jsonl", (row for batch in batches for row in batch))
        self.ingest(corpus, extra)
        with collodb.Index(worn) as old, collodb.Index(self.db) as new:
            for n in (2, 3):
                assert old.top(n, limit=1000) == new.top(n, limit=1000)
                a, b = alternate(7, partial(timed, old.top, n), partial(timed, new.top, n))
                row(f"top -n {n} after them", f"{a:.2f} s", f"fresh {b:.2f} s", f"{a / b:.2f}×")
        a, b = worn.stat().st_size / 1e6, self.db.stat().st_size / 1e6
        row("the file after them", f"{a:.0f} MB", f"fresh {b:.0f} MB", f"{a / b:.2f}×")
        worn.unlink()


if __name__ == "__main__":
    Speed().main()
