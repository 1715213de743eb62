"""CPU time to divide a file of JSON lines into splits and to read them, against 1.0.0."""

import subprocess
import sys

from harness import Bench, row

PROBE = """
import sys, time
from pathlib import Path
import numpy
from collodb.sources.batch import ReadOptions
from collodb.sources.discovery import discover
from collodb.sources.splits import plan

options, planning, reading = ReadOptions(), [], []
files = discover([sys.argv[1]], Path(), Path("absent.duckdb"), options).files
for _ in range(int(sys.argv[2])):
    began = time.process_time()
    splits = list(plan(files, options))
    planning.append(time.process_time() - began)
    sum(len(batch.texts) for split in splits for batch in split.read())
    reading.append(time.process_time() - began - planning[-1])
print(min(planning), min(reading))
"""


class Reading(Bench):
    sections = ("json_lines",)

    def json_lines(self):
        row("corpus", "version", "planning", "reading")
        for corpus in (self.corpora.short(), self.corpora.plain("un-debates")):
            for version, python in (("now", sys.executable), ("1.0.0", self.args.old)):
                command = [python, "-P", "-c", PROBE, corpus, str(self.args.runs)]
                seconds = subprocess.check_output(command, text=True).split()
                row(corpus.stem, version, *(f"{float(part):.2f} s" for part in seconds))


if __name__ == "__main__":
    Reading().main()
