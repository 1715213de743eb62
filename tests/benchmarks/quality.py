"""Terms, keyphrases and search on the gold sets, beside the peers, with one set of defaults.

The peers' answers are kept in the work folder.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from harness import Bench

METRICS = {"terms": "r-precision", "keyphrases": "f1@10", "search": "map"}
PEERS = {
    "terms": {"NLTK": []},
    "keyphrases": {"YAKE": ["yake"], "TF-IDF": ["tfidf"]},
    "search": {"bm25s": []},
}


def run(*command, output=None):
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr.decode()}")
    if output:
        output.write_bytes(done.stdout)
    return done.stdout


def collodb(*words, output=None):
    return run(sys.executable, "-m", "collodb", *words, output=output)


def answers(task, gold, work):
    """Each of our settings, and the file with its answers. The index never sees a gold field."""
    documents = work / f"{gold.name}.jsonl"
    with (gold / "docs.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    kept = ({key: row[key] for key in ("id", "title", "text") if key in row} for row in rows)
    documents.write_text("".join(json.dumps(row) + "\n" for row in kept))
    if task == "search":
        index = work / f"{gold.name}.duckdb"
        collodb("ingest", index, documents, "--text-field", "title", "--text-field", "text")
        for name, options in {"collodb": [], "--expand": ["--expand"]}.items():
            queries, output = gold / "queries.jsonl", work / f"{gold.name}{name}.trec"
            collodb(
                "search", index, "--queries", queries, *options, "--format", "trec", "-o", output
            )
            yield name, output
        return
    for name, options in {"collodb": [], "--max-n 4": ["--max-n", 4]}.items():
        index, output = work / f"{gold.name}{name}.duckdb", work / f"{gold.name}{name}.jsonl"
        collodb("ingest", index, documents, "--text-field", "text", *options)
        collodb(task, index, *(["--limit", 0] if task == "terms" else []), "-o", output)
        yield name, output


def scores(args, task, gold, work):
    files = dict(answers(task, gold, work))
    for name, words in PEERS[task].items():
        files[name] = args.work / f"{gold.name}.{name}"
        if not files[name].exists():
            run(args.peers, args.shared / "tools/peers.py", task, *words, gold, output=files[name])
    scorer = args.shared / "tools/score.py"
    return {
        name: json.loads(run(sys.executable, scorer, task, gold, file))[METRICS[task]]
        for name, file in files.items()
    }


def report(task, table):
    names = list(next(iter(table.values())))
    peer = next(iter(PEERS[task]))
    means = {name: fmean(row[name] for row in table.values()) for name in names}
    ratios = [f"{name} ÷ {peer}" for name in names[:2]]
    print(f"\n| {task}: {METRICS[task]} | " + " | ".join(names + ratios) + " |")
    print("|---" * (len(names) + 3) + "|")
    for label, row in (table | {"mean": means}).items():
        cells = [f"{row[name]:.3f}" for name in names]
        cells += [f"{row[name] / row[peer]:.2f}" for name in names[:2]]
        print(f"| {label} | " + " | ".join(cells) + " |")
    for name in names[:2]:
        mean = fmean(row[name] / row[peer] for row in table.values())
        print(f"\nMean of the ratios of {name} to {peer}: {mean:.3f}", end="", flush=True)
    print()


class Quality(Bench):
    sections = tuple(METRICS)

    def main(self):
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
            for task in self.args.only:
                sets = sorted((self.args.shared / "data" / task).iterdir())
                jobs = {s.name: pool.submit(scores, self.args, task, s, Path(folder)) for s in sets}
                report(task, {name: job.result() for name, job in jobs.items()})


if __name__ == "__main__":
    Quality().main()
