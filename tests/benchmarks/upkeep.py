"""Choosing documents, the fixed cost of a call, waits beside a writer, and an upgrade."""

import json
import random
import subprocess
import threading
import time
from contextlib import nullcontext
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median

from corpora import rows
from harness import COLLODB, Bench, fresh, row, run, timed

import collodb
from collodb.query import conditions
from collodb.storage.session import Session

CONDITIONS = [
    "year >= 2000",
    "country = 'C7' and language = 'en'",
    "day >= '2010-06-01'",
    "written >= '2010-06-01'",
    "price > 50",
]


class Upkeep(Bench):
    sections = ("choosing", "waiting", "upgrading")
    documents, seconds = 200_000, 20

    def choosing(self):
        chance, index = random.Random(0), collodb.Index(fresh(self.db))

        def document(number):
            year, month, day = (chance.randint(*r) for r in ((1970, 2020), (1, 12), (1, 28)))
            return {
                "id": number,
                "text": "It is in the index.",
                "year": year,
                "country": f"C{number % 190}",
                "day": f"{year}-{month:02}-{day:02}",
                "written": f"{day}/{month}/{year}",
                "price": f"{number % 99},{number % 97:02}",
            }

        index.add(map(document, range(self.documents)), text_field="text")

        def choose(where):
            with Session(index.path, 60) as session, session.reading():
                conditions.choose(session, where, "chosen")

        for where in CONDITIONS:
            first, *later = (timed(choose, where) for _ in range(1 + self.args.runs))
            row(where, f"first {first * 1e3:.0f} ms", f"then {median(later) * 1e3:.0f} ms")
        for name, block in (("alone", nullcontext()), ("in a with block", index)):
            with block:
                seconds = median(timed(index.query, "select 1") for _ in range(50))
            row(f"an empty query, {name}", f"{seconds * 1e3:.1f} ms")

    def waiting(self):
        """A pipe that never rests, a quick reader, and a reader whose queries take seconds."""
        index = collodb.Index(fresh(self.db))
        index.add("red wine")
        texts = [document["text"] for document in islice(rows(self.corpora.short()), 2000)]
        deadline, waits, seen = time.monotonic() + self.seconds, [], {}
        command = [COLLODB, "ingest", self.db, "-", "--commit-every", "0.3"]

        def feed():
            with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as writer:
                for number, text in enumerate(cycle(texts)):
                    print(json.dumps({"id": number, "text": text}), file=writer.stdin, flush=True)
                    time.sleep(0.005)
                    if time.monotonic() > deadline:
                        return

        def read_slowly():
            with Session(index.path, 60) as session:
                while time.monotonic() < deadline:
                    with session.reading():
                        time.sleep(4)

        threads = [threading.Thread(target=job) for job in (feed, read_slowly)]
        for thread in threads:
            thread.start()
        while (began := time.monotonic()) < deadline:
            commit = index.query("select max(commit) from commits")[0][0].as_py()
            waits.append(time.monotonic() - began)
            seen.setdefault(commit, time.monotonic())
            time.sleep(0.02)
        for thread in threads:
            thread.join()
        times = sorted(seen.values())
        gap = max(b - a for a, b in pairwise(times[1:]))
        row("a reader's wait", f"median {median(waits):.3f} s", f"longest {max(waits):.2f} s")
        row("between commits", f"{len(seen)} commits", f"longest {gap:.2f} s")

    def upgrading(self):
        corpus = self.corpora.short()
        run(Path(self.args.old).with_name("collodb"), "ingest", fresh(self.db), corpus)
        for verb, *words in (["upgrade"], ["rebuild"], ["compact"], ["backup", self.copy]):
            done = run(COLLODB, verb, self.db, *words)
            size = f"{self.db.stat().st_size / 1e6:.0f} MB"
            row(verb, f"{done.seconds:.1f} s", f"{done.gigabytes:.2f} GB", size)

    @property
    def copy(self):
        return fresh(self.db.with_name("copy.duckdb"))


if __name__ == "__main__":
    Upkeep().main()
