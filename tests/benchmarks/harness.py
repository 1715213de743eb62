"""What the benchmark scripts share: arguments, timed processes, and rows of a Markdown table."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from corpora import Corpora

COLLODB = Path(sys.executable).with_name("collodb")


class Run(NamedTuple):
    seconds: float
    cpu: float
    gigabytes: float


# A child's peak memory starts from its parent's, so a small process stands in between.
LAUNCHER = """
import os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)
sys.exit(bool(status))
"""


def run(*command):
    """Time a whole process."""
    words = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Run(*map(float, done.stdout.split()))


def timed(function, *arguments, **options):
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def alternate(times, *jobs):
    """The median of what each job gives, over rounds in which they take turns."""
    rounds = [[job() for job in jobs] for _ in range(times)]
    return [median(column) for column in zip(*rounds, strict=True)]


def fresh(path):
    for stale in (path, Path(f"{path}.wal")):
        stale.unlink(missing_ok=True)
    return path


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def versus(work, ours, peer, theirs):
    row(work, f"{ours:.2f} s", f"{peer} {theirs:.2f} s", f"{theirs / ours:.2f}×")


class Bench:
    """A script's sections are its subclass's methods, named in `sections`."""

    sections = ()

    def __init__(self):
        parser = argparse.ArgumentParser(description=sys.modules[type(self).__module__].__doc__)
        parser.add_argument("shared", type=Path, help="the folder with data/ and tools/")
        parser.add_argument("work", type=Path, help="a folder for corpora and indexes")
        parser.add_argument("--peers", default=sys.executable, help="the Python that has the peers")
        parser.add_argument(
            "--polars-corpus", default=sys.executable, help="the Python that has it"
        )
        parser.add_argument("--old", default=sys.executable, help="the Python that has 1.0.0")
        parser.add_argument("--runs", type=int, default=3)
        parser.add_argument("--only", nargs="+", choices=self.sections, default=self.sections)
        self.args = parser.parse_args()
        self.corpora = Corpora(self.args.shared, self.args.work)
        self.db = self.args.work / "bench.duckdb"

    def peer(self, name, corpus, max_n=2):
        python = self.args.polars_corpus if name == "polars-corpus" else self.args.peers
        return run(python, self.args.shared / "tools" / "peers.py", "count", name, corpus, max_n)

    def ingest(self, corpus, *options):
        return run(COLLODB, "ingest", fresh(self.db), corpus, *options)

    def main(self):
        for section in self.args.only:
            getattr(self, section)()
