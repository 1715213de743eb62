"""What a read costs, in process and right after a small add, so that no cache can answer."""

import json
import shutil
import subprocess
from functools import cached_property
from itertools import islice

from corpora import rows
from harness import COLLODB, Bench, fresh, row, run

PYTHON = COLLODB.with_name("python")

# Run by each version's Python. It prints the median seconds of each call.
TIMER = """
import json, statistics, subprocess, sys, time
import collodb

batches, calls = json.load(sys.stdin)
seconds = {name: [] for name in calls}
add = "import collodb, json, sys; collodb.Index(sys.argv[1]).add(json.load(sys.stdin))"
index = collodb.Index(sys.argv[1])
for name, variants in calls.items():
    for code in variants:
        batch = batches.pop()
        if "batch" not in code:  # after an add of its own, 1.0.0 runs out of memory
            given = json.dumps(batch[:10]).encode()
            subprocess.run([sys.executable, "-P", "-c", add, sys.argv[1]], input=given, check=True)
        with index:
            began = time.perf_counter()
            eval(code)
            seconds[name].append(time.perf_counter() - began)
print(json.dumps({name: statistics.median(each) for name, each in seconds.items()}))
"""
YAKE = """
import json, sys, time, yake
texts, extractor = json.load(sys.stdin), yake.KeywordExtractor(n=3, top=20)
began = time.perf_counter()
for text in texts:
    extractor.extract_keywords(text)
print(time.perf_counter() - began)
"""
QUERIES = (
    "nuclear disarmament treaty negotiations",
    "small island climate change",
    "debt relief developing countries",
    "middle east peace process",
    "drug trafficking organized crime",
)
PHRASES = ("climate change", "debt relief", "law of the", "small island states", "human rights")
PREFIXES = ("clim", "climate ch", "united n", "de", "human ri")
LOOKUP = [f"index.query('from lookup(?)', [[{phrase!r}]])" for phrase in PHRASES]


def compare(work, ours, peer, theirs):
    row(work, f"{ours * 1e3:,.0f} ms", f"{peer} {theirs * 1e3:,.0f} ms", f"{theirs / ours:.1f}×")


class Reads(Bench):
    sections = ("against_1_0", "batch", "growth")

    @cached_property
    def batches(self):
        return self.corpora.updates(80)

    @cached_property
    def texts(self):
        """A thousand texts of 200 words, of which no index has any."""
        papers = rows(self.args.shared / "data/keyphrases/semeval2010/docs.jsonl")
        words = (word for paper in papers for word in paper["text"].split())
        return [" ".join(islice(words, 200)) for _ in range(1000)]

    def timings(self, python, millions, calls):
        corpus = self.corpora.many(millions)
        kept = self.args.work / f"{corpus.stem}-{'new' if python == PYTHON else 'old'}.duckdb"
        if not kept.exists():
            run(python, "-P", "-m", "collodb", "ingest", kept, corpus)
        shutil.copy(kept, fresh(self.db))
        given = json.dumps([self.batches, calls])
        command = [python, "-P", "-c", TIMER, self.db]
        return json.loads(subprocess.check_output(command, input=given, text=True))

    def keyphrases(self, millions):
        stored = [row["id"] for row in islice(rows(self.corpora.many(millions)), 0, 5000, 1000)]
        return {
            "keyphrases of a new text": [f"index.keyphrases(text={t!r})" for t in self.texts[:5]],
            "keyphrases of a stored text": [f"index.keyphrases({i!r})" for i in stored],
        }

    def against_1_0(self):
        texts = [row["text"] for row in islice(rows(self.corpora.many(70)), 0, 5000, 1000)]
        scan = "`scores where ngram = ?`"
        calls = self.keyphrases(70) | {
            "top 20 terms": ["index.terms()"] * 3,
            "tag one text from live counts": [f"index.tag({text!r})" for text in texts],
            "search with snippets": [f"index.search({q!r})" for q in QUERIES],
            "search with `--where`": [
                f"index.search({q!r}, where='year >= 1990')" for q in QUERIES
            ],
            scan: [f"index.query('from scores where ngram = ?', [{p!r}])" for p in PHRASES[:3]],
            "add 100 documents, then `top`": ["index.add(batch), index.top()"] * 11,
        }
        # 1.0.0 takes seconds for most of these, so three of each will do.
        few = {name: codes if "add" in name else codes[:3] for name, codes in calls.items()}
        old = self.timings(self.args.old, 70, few)
        more = {"lookup": LOOKUP, "suggest": [f"index.suggest({p!r})" for p in PREFIXES]}
        new = self.timings(PYTHON, 70, more | calls)
        for name in calls:
            compare(name, new[name], "1.0.0", old[name])
        compare("the same through `lookup`", new["lookup"], "1.0.0", old[scan])
        compare("`suggest`", new["suggest"], "`lookup`", new["lookup"])

    def batch(self):
        """YAKE's time is scaled up from every fifth text."""
        name = "keyphrases of 1,000 new texts"
        ours = self.timings(PYTHON, 70, {name: [f"index.keyphrases(text={self.texts!r})"] * 3})
        command = [self.args.peers, "-c", YAKE]
        theirs = subprocess.check_output(command, input=json.dumps(self.texts[::5]), text=True)
        compare(name, ours[name], "YAKE", 5 * float(theirs))

    def growth(self):
        """The rare phrases are among those that were just added."""
        texts = (batch[0]["text"].split() for batch in self.batches[::-1][:5])
        words = [max(filter(str.isalpha, text), key=len) for text in texts]
        calls = {"`kwic` of a rare word": [f"index.kwic({word!r})" for word in words]}
        small, large = (
            self.timings(PYTHON, size, calls | self.keyphrases(size) | {"`lookup`": LOOKUP})
            for size in (10, 100)
        )
        for name in small:
            compare(f"{name}, on 10M words", small[name], "on 100M", large[name])


if __name__ == "__main__":
    Reads().main()
