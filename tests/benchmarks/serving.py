"""`collodb serve` under load, and how fast a command starts."""

import http.client
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, islice
from statistics import median, quantiles
from urllib.parse import urlsplit

from harness import COLLODB, Bench, alternate, fresh, row, run, timed

import collodb

CLIENTS = 8
SECONDS = float(os.environ.get("SECONDS_OF_LOAD", "24"))
SLOW = "select max(hash(range)) from range(1e15::bigint)"
PAGES = (
    "/",
    "/?is:country=FRA",
    "/phrase?q=human+rights",
    "/phrase?q=peace",
    "/lines?q=peace",
    "/document?id=ungdc/ARG_01_1946&q=peace",
    "/rankings",
    "/rankings?from:year=2015",
    "/glossary",
    "/compare?a.from:year=2000",
    "/search?q=nuclear+disarmament",
    "/keyphrases?text=The+Security+Council+met+on+climate+change.",
    "/documents",
    "/sql?sql=from+lookup(['human+rights'])",
)
TOKEN = "benchmark"


class Client(http.client.HTTPConnection):
    def ask(self, verb, values):
        method = "GET" if verb == "documents" else "POST"  # which would add some
        headers = {"authorization": f"Bearer {TOKEN}"}
        self.request(method, f"/api/{verb}", json.dumps(values), headers)
        response = self.getresponse()
        return response.status, response.read()

    def call(self, verb, values):
        self.close()  # it may have been idle for too long
        status, body = self.ask(verb, values)
        assert status == 200, (verb, body)


@contextmanager
def server(db, *options):
    """A function that gives a client of a new server."""
    command = [COLLODB, "serve", db, "--port", "0", *map(str, options)]
    environment = os.environ | {"COLLODB_TOKEN": TOKEN}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = urlsplit(process.stderr.readline().split()[-1]).netloc
            yield lambda: Client(address)
        finally:
            process.terminate()


class Serving(Bench):
    sections = ("start", "overhead", "pages", "load")

    def prepared(self):
        """An index of the speeches, and the calls that clients make."""
        source, db = self.corpora.plain("un-debates"), self.args.work / "serving.duckdb"
        if not db.exists():
            run(COLLODB, "ingest", db, source)
        with source.open() as lines:
            self.texts = [json.loads(line)["text"][:1500] for line in islice(lines, 400)]
        return db, {
            "keyphrases": {"text": self.texts[0]},
            "kwic": {"phrase": "climate change"},
            "search": {"query": "nuclear disarmament treaty"},
            "suggest": {"prefix": "human r"},
            "top": {},
            "query": {"sql": "from lookup(['human rights'])"},
        }

    def start(self):
        collodb.Index(fresh(self.db)).add(["The stock market rose."] * 3)
        ours, floor = alternate(
            5 * self.args.runs,
            lambda: run(COLLODB, "top", self.db).seconds,
            lambda: run(sys.executable, "-c", "import duckdb, typer").seconds,
        )
        row(
            "`top` on a small index",
            f"{ours:.3f} s",
            f"imports {floor:.3f} s",
            f"{ours / floor:.1f}×",
        )

    def overhead(self):
        db, calls = self.prepared()
        with server(db) as connect, collodb.Index(db) as index:
            client = connect()
            for verb, values in calls.items():
                remote, local = alternate(
                    5 * self.args.runs,
                    lambda verb=verb, values=values: timed(client.call, verb, values),
                    lambda verb=verb, values=values: timed(getattr(index, verb), **values),
                )
                more = f"{1000 * (remote - local):+.1f} ms"
                row(verb, f"HTTP {1000 * remote:.1f} ms", f"in process {1000 * local:.1f} ms", more)

    def pages(self):
        db, _ = self.prepared()
        with server(db) as connect:
            connect().call("top", {})

            def seconds(page):
                connection = connect()
                began, first = time.perf_counter(), None
                connection.request("GET", page)
                response, body = connection.getresponse(), b""
                while piece := response.read1():
                    body += piece
                    if first is None and b'panel"' in body:
                        first = time.perf_counter() - began
                response.read()
                assert b'class="error"' not in body, page
                return first, time.perf_counter() - began

            # Each page in turn, so that none finds its own subcorpus still counted.
            rounds = [list(map(seconds, PAGES)) for _ in range(self.args.runs)]
            for page, runs in zip(PAGES, zip(*rounds, strict=True), strict=True):
                first, whole = map(median, zip(*runs, strict=True))
                row(f"`{page}`", f"first panel {first:.2f} s", f"whole {whole:.2f} s")

    def load(self):
        """Eight clients and a feed from this process; in the second half, an endless query too."""
        db, calls = self.prepared()
        stop, answers, index = threading.Event(), [], collodb.Index(db)

        def client(connection, first):
            for verb in islice((verb for _ in count() for verb in calls), first, None):
                if stop.is_set():
                    return
                began = time.perf_counter()
                status, body = connection.ask(verb, calls[verb])
                answers.append((began, time.perf_counter() - began, status, body[:200]))

        def feed():
            step = 0
            while not stop.wait(1):
                texts = [self.texts[(50 * step + nth) % len(self.texts)] for nth in range(50)]
                index.add([{"id": f"feed/{step}/{n}", "text": t} for n, t in enumerate(texts)])
                step += 1
            return step

        with server(db) as connect, ThreadPoolExecutor(CLIENTS + 2) as pool:
            feeding = pool.submit(feed)
            clients = [pool.submit(client, connect(), nth) for nth in range(CLIENTS)]
            time.sleep(SECONDS / 2)
            half = time.perf_counter()
            slow = pool.submit(connect().ask, "query", {"sql": SLOW})
            time.sleep(SECONDS / 2)
            stop.set()
            for running in clients:
                running.result()
            assert slow.result()[0] == 422
        index.remove(where="starts_with(doc_id, 'feed/')")
        failed = [answer for answer in answers if answer[2] != 200]
        row(
            "requests",
            len(answers),
            f"{len(failed)} failed",
            f"{feeding.result()} commits",
            *failed[:1],
        )
        for name, is_late in (("with the feed", False), ("and a slow query", True)):
            times = [took for began, took, *_ in answers if (began > half) == is_late]
            tail = f"95% {quantiles(times, n=20, method='inclusive')[-1]:.2f} s"
            row(name, f"median {median(times):.2f} s", tail, f"worst {max(times):.2f} s")


if __name__ == "__main__":
    Serving().main()
