"""The speed of terms and keyphrases, in process, each call right after a small add."""

import json
import subprocess
from itertools import islice

from corpora import rows
from harness import COLLODB, row
from searching import Searching

PYTHON = COLLODB.with_name("python")
YAKE = """
import json, sys, time, yake
texts, extractor = json.load(sys.stdin), yake.KeywordExtractor(n=3, top=20)
began = time.perf_counter()
for text in texts:
    extractor.extract_keywords(text)
print(time.perf_counter() - began)
"""


class Extraction(Searching):
    sections = ("reads", "batch", "growth")

    def texts(self):
        """A thousand texts of 200 words, of which the index has none."""
        papers = rows(self.args.shared / "data/keyphrases/semeval2010/docs.jsonl")
        words = (word for paper in papers for word in paper["text"].split())
        return [" ".join(islice(words, 200)) for _ in range(1000)]

    def calls(self):
        stored = [document["id"] for document in islice(rows(self.corpus), 3)]
        return {
            "keyphrases of a new text": [f"index.keyphrases(text={t!r})" for t in self.texts()[:3]],
            "keyphrases of a stored text": [f"index.keyphrases({i!r})" for i in stored],
        }

    def reads(self):
        calls = self.calls() | {"top 20 terms": ["index.terms()"] * 3}
        old, new = self.timings(self.args.old, "old", calls), self.timings(PYTHON, "new", calls)
        for name in calls:
            compare(name, new[name], "1.0.0", old[name])

    def batch(self):
        """YAKE's time is scaled up from every fifth text."""
        name, texts = "keyphrases of 1,000 new texts", self.texts()
        ours = self.timings(PYTHON, "new", {name: [f"index.keyphrases(text={texts!r})"] * 3})[name]
        command = [self.args.peers, "-c", YAKE]
        theirs = subprocess.check_output(command, input=json.dumps(texts[::5]), text=True)
        compare(name, ours, "YAKE", 5 * float(theirs))

    def growth(self):
        seconds = []
        for self.millions in (10, 100):
            vars(self).pop("corpus", None)
            seconds.append(self.timings(PYTHON, "new", self.calls()))
        for name, small in seconds[0].items():
            compare(f"{name}, 10M words", small, "100M words", seconds[1][name])


def compare(work, ours, peer, theirs):
    row(work, f"{ours * 1e3:.0f} ms", f"{peer} {theirs * 1e3:.0f} ms", f"{theirs / ours:.1f}×")


if __name__ == "__main__":
    Extraction().main()
