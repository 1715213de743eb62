"""The speed of the exploring commands on un-debates, against its ingest and against NLTK.

    python tests/benchmarks/explore.py SHARED PEERS_PYTHON [--work FOLDER] [--sample SHARE]

NLTK needs minutes for the whole corpus, so it counts an even sample of the documents and its time
is scaled up by their tokens. That flatters it: its dictionaries slow down as they grow.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpora import Corpora, rows, write

import collodb

WINDOW = 5

NLTK = """
import sys, time
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from peers import tokenised
start = time.perf_counter()
words = (word for document in tokenised(sys.argv[2]) for word in document)
# NLTK's window holds the first word too.
finder = BigramCollocationFinder.from_words(words, window_size=int(sys.argv[3]) + 1)
finder.apply_freq_filter(5)
finder.nbest(BigramAssocMeasures.likelihood_ratio, 20)
print([time.perf_counter() - start, finder.N])
"""

PAIRS = """
import re, sys, time
from pathlib import Path
import collodb
start = time.perf_counter()
collodb.Index(sys.argv[1]).top(window=int(sys.argv[2]), all_words=sys.argv[3] == "True")
seconds = time.perf_counter() - start
# Unlike ru_maxrss, this peak is not inherited from the parent process.
print([seconds, int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])])
"""


def seconds(call, runs=3):
    """The median of some runs, after one that loads the modules."""
    call()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def child(python, code, *arguments):
    command = [python, "-c", code, *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def report(name, taken, baseline, target, note=""):
    ratio = baseline / taken
    verdict = f"target {target}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
    print(f"{name:44}{taken:7.3f} s {ratio:6.1f}x  {verdict}  {note}".rstrip(), flush=True)


def against_ingest(corpus, folder):
    times = []
    for _ in range(3):
        (folder / "index.duckdb").unlink(missing_ok=True)
        index, start = collodb.Index(folder / "index.duckdb"), time.perf_counter()
        index.ingest(corpus)
        times.append(time.perf_counter() - start)
    ingest = statistics.median(times)
    print(f"{'ingest':44}{ingest:7.3f} s")
    for word, target in (("climate", 20), ("peace", 20), ("the", 3)):
        for name, call in {
            "kwic {}": index.kwic,
            "kwic {} --sort right": lambda word: index.kwic(word, sort="right"),
            "collocates {}": index.collocates,
            "trend {} --by year": lambda word: index.trend(word, by="year"),
        }.items():
            report(name.format(word), seconds(lambda c=call, w=word: c(w)), ingest, target)
    report("kwic climate --limit 0", seconds(lambda: index.kwic("climate", limit=0)), ingest, 0)
    for where in ("year between 1990 and 1996", "hash(doc_id) % 10 = 0"):
        share = tokens(index, where) / tokens(index)
        taken = seconds(lambda where=where: index.top(where=where))
        report(f"top --where '{where}'", taken, ingest, 5, f"({share:.1%} of the tokens)")
    taken = seconds(lambda: index.compare("year between 1990 and 1996"), runs=1)
    report("compare --where 'year between 1990 and 1996'", taken, ingest, 0)
    return index


def tokens(index, where=None):
    return index.query("select sum(tokens)::bigint from documents", where=where)[0][0].as_py()


def against_nltk(index, corpus, folder, options):
    step = round(1 / options.sample)
    sample = write(folder / "sample.jsonl", (r for i, r in enumerate(rows(corpus)) if not i % step))
    taken, counted = child(options.peers_python, NLTK, options.shared / "tools", sample, WINDOW)
    nltk = taken * tokens(index) / counted
    print(f"{'NLTK':44}{nltk:7.1f} s  (scaled from {taken:.1f} s for {counted:,} tokens)")
    for all_words in (False, True):
        taken, peak = child(sys.executable, PAIRS, index.path, WINDOW, all_words)
        memory = f"peak {peak * 1024 / 1e9:.2f} GB: {'met' if peak * 1024 < 2e9 else 'MISSED'}"
        report(f"top --window {WINDOW}" + " --all-words" * all_words, taken, nltk, 10, memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with data/ and tools/")
    parser.add_argument("peers_python", help="a Python that has NLTK")
    parser.add_argument("--work", type=Path, help="where to keep the uncompressed corpus")
    parser.add_argument("--sample", type=float, default=0.25, help="NLTK's share; 0 skips it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus = Corpora(options.shared, options.work or folder).plain("un-debates")
        index = against_ingest(corpus, folder)
        if options.sample:
            against_nltk(index, corpus, folder, options)


if __name__ == "__main__":
    main()
