"""Keyphrases, tagging, terms and search, each as a ratio to a peer or to ingest in the same run."""

import json
import shutil
import subprocess
import sys
from functools import cached_property
from statistics import median

from corpora import rows, write
from harness import COLLODB, Bench, alternate, fresh, row, run, timed, versus

import collodb

QUERIES = ("climate change", "nuclear disarmament treaty", "small island states", "debt relief")

# Each prints the seconds that its work took, leaving out imports and training.
PRELUDE = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import peers
"""
YAKE = """
import yake
texts = [row["text"] for row in peers.rows(sys.argv[2])]
began = time.perf_counter()
peers.keyphrases_yake(texts, "en")
print(time.perf_counter() - began)
"""
GENSIM = """
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from itertools import islice
# A fifth of the corpus trains sooner, and its smaller model is no slower.
model = Phrases(
    islice(peers.tokenised(sys.argv[2]), 0, None, 5), scoring="npmi", threshold=0.3,
    max_vocab_size=10**9, connector_words=ENGLISH_CONNECTOR_WORDS,
).freeze()
began = time.perf_counter()
for words in peers.tokenised(sys.argv[2]):
    " ".join(model[words])
print(time.perf_counter() - began)
"""
BM25S = """
import bm25s, Stemmer
texts = [row["text"] for path in sys.argv[3:] for row in peers.rows(path)]
options = dict(stopwords="en_plus", stemmer=Stemmer.Stemmer("english"), show_progress=False)
began = time.perf_counter()
model = bm25s.BM25()
model.index(bm25s.tokenize(texts, **options), show_progress=False)
model.retrieve(bm25s.tokenize([sys.argv[2]], **options), k=10, show_progress=False)
print(time.perf_counter() - began)
"""


class Retrieval(Bench):
    sections = ("keyphrases", "tag", "terms", "search", "update")

    def peer_seconds(self, script, *arguments):
        words = [self.args.peers, "-c", PRELUDE + script, self.args.shared / "tools", *arguments]
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
        return float(done.stdout) if done.returncode == 0 else sys.exit(done.stderr)

    def median(self, job):
        return alternate(self.args.runs, job)[0]

    @cached_property
    def speeches(self):
        """An index of 31M words, and the seconds that its ingest takes."""
        path, corpus = self.args.work / "speeches.duckdb", self.corpora.plain("un-debates")
        return path, self.median(lambda: run(COLLODB, "ingest", fresh(path), corpus).seconds)

    def keyphrases(self):
        corpus = self.corpora.plain("english-novels")
        novels = list(rows(corpus))
        sample = write(self.args.work / "novels-sample.jsonl", novels[::25])
        share = sum(len(n["text"]) for n in novels[::25]) / sum(len(n["text"]) for n in novels)
        ours = self.median(
            lambda: self.ingest(corpus).seconds + run(COLLODB, "keyphrases", self.db).seconds
        )
        theirs = self.peer_seconds(YAKE, sample) / share
        versus("novels: ingest and all keyphrases", ours, f"YAKE, from {share:.0%},", theirs)

    def tag(self):
        phrases = self.args.work / "phrases.txt"
        for label, source in {"speeches": "un-debates", "novels": "english-novels"}.items():
            corpus = self.corpora.plain(source)
            self.ingest(corpus)
            run(COLLODB, "export", self.db, "phrases", "-o", phrases)
            theirs = self.peer_seconds(GENSIM, corpus)
            for name, more in {"a frozen list": ["--phrases", phrases], "live counts": []}.items():
                command = COLLODB, "tag", self.db, corpus, *more
                ours = self.median(lambda command=command: run(*command).seconds)
                versus(f"{label}: tag from {name}", ours, "frozen gensim", theirs)

    def terms(self):
        path, ingest = self.speeches
        ours = self.median(lambda: run(COLLODB, "terms", path).seconds)
        versus("speeches: terms", ours, "ingest", ingest)
        with collodb.Index(path) as index:
            first = index.query("select min(doc_id) as id from documents")["id"][0].as_py()
            view = "select sum(weight) from document_terms"
            everyone = timed(index.query, view)
            jobs = {
                "keyphrases of one document": lambda: timed(index.keyphrases, first),
                "view, one document": lambda: timed(
                    index.query, f"{view} where doc_id = ?", [first]
                ),
                "view, one term": lambda: timed(index.query, f"{view} where term = ?", QUERIES[:1]),
            }
            for name, job in jobs.items():
                versus(f"speeches: {name}", self.median(job), "all of document_terms", everyone)

    def search(self):
        path, ingest = self.speeches
        with collodb.Index(path) as index:
            index.search("warm")
            for name, options in {"": {}, ", no snippet": {"snippet": False}}.items():
                seconds = [timed(index.search, q, **options) for q in QUERIES * self.args.runs]
                ours = median(seconds)
                cells = f"{ours:.3f} s", f"ingest {ingest:.2f} s", f"{ingest / ours:.1f}×"
                row(f"speeches: one search in process{name}", *cells)

    def update(self):
        shutil.copy(self.speeches[0], fresh(self.db))
        index, batches = collodb.Index(self.db), self.corpora.updates(self.args.runs)
        ours = median(
            timed(index.add, batch) + timed(index.search, QUERIES[0]) for batch in batches
        )
        added = self.args.work / "added.jsonl"
        added.write_text("".join(json.dumps(document) + "\n" for document in batches[0]))
        theirs = self.peer_seconds(BM25S, QUERIES[0], self.corpora.plain("un-debates"), added)
        versus("speeches: add 100 documents and search", ours, "bm25s re-index", theirs)


if __name__ == "__main__":
    Retrieval().main()
