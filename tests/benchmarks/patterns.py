"""What a look in the text costs: against 1.0.0, and on parsed text.

python tests/benchmarks/patterns.py DATA WORK --old PYTHON [--only SECTION...]
"""

import json
import os
import subprocess
import sys
from functools import cache, partial
from itertools import islice

from corpora import respeller, rows, write
from harness import COLLODB, Bench, alternate, fresh, row, run, timed

import collodb

SCALE = float(os.environ.get("BENCH_SCALE", "1"))
"""Below 1 for a trial run."""

MACRO = "import duckdb, sys; duckdb.connect(sys.argv[1], True).execute(sys.argv[2]).fetchall()"

# Run by each version's Python. An add comes before each call, so that no cache can answer.
TIMER = """
import json, statistics, sys, time, uuid
import collodb

runs, calls = json.load(sys.stdin)
with collodb.Index(sys.argv[1]) as index:
    for call in calls:
        seconds = []
        while len(seconds) < runs and sum(seconds) < 3:
            commit = index.add([{"text": f"Peace talks {uuid.uuid4().hex}. " * 9}]).commit
            began = time.perf_counter()
            eval("index." + call)
            seconds.append(time.perf_counter() - began)
        print(statistics.median(seconds))
"""
CALLS = (
    *(
        call.format(phrase)
        for phrase in ("stiff", "climate change", "peace", "the")
        for call in ("kwic({!r})", "kwic({!r}, sort='right')", "collocates({!r})")
    ),
    "trend('climate change', by='year')",
    "trend('peace', by='year')",
    "score('climate change')",
    "top()",
    "top(word='peace')",
    "top(where='year = 1950')",
    "top(window=5)",
    "compare('year = 1950')",
    "compare('year >= 1995')",
    "compare(since=commit - 1)",
)


class Patterns(Bench):
    sections = ("against_1_0", "parsed", "unpunctuated")

    def built(self, name, corpus):
        index = collodb.Index(self.args.work / f"{name}.duckdb")
        if not index.path.exists():
            run(COLLODB, "ingest", index.path, corpus())
        return index

    def against_1_0(self):
        """The speeches, in process."""
        corpus = self.corpora.plain("un-debates")
        if SCALE < 1:
            some = islice(rows(corpus), 0, None, round(1 / SCALE))
            corpus = write(self.args.work / f"un-debates-{SCALE:g}.jsonl", some)
        times = []
        for python in (sys.executable, self.args.old):
            run(python, "-P", "-m", "collodb", "ingest", fresh(self.db), corpus)
            command, given = [python, "-P", "-c", TIMER, self.db], [self.args.runs, CALLS]
            printed = subprocess.check_output(command, input=json.dumps(given), text=True)
            times.append(map(float, printed.split()))
        for call, new, old in zip(CALLS, *times, strict=True):
            row(
                f"`{call}`",
                f"{new * 1e3:,.0f} ms",
                f"1.0.0 {old * 1e3:,.0f} ms",
                f"{old / new:.1f}×",
            )
        fresh(self.db)

    def treebank(self):
        """5M words: 200,000 of the speeches as spaCy parses them, and then respelt copies."""
        import spacy

        originals = list(islice(rows(self.corpora.plain("un-debates")), 0, None, 5))
        speeches = originals[:: round(30 / SCALE)]
        texts = (" ".join(speech["text"].split()) for speech in speeches)
        parsed = [
            [
                [
                    (t.text, t.lemma_, t.pos_, (t.head != t) * (t.head.i - s.start + 1), t.dep_)
                    for t in s
                ]
                for s in document.sents
            ]
            for document in spacy.load("en_core_web_sm", exclude=["ner"]).pipe(texts, batch_size=4)
        ]
        size = sum(len(speech["text"].split()) for speech in speeches)
        path = self.args.work / "parsed.conllu"
        with path.open("w", encoding="utf-8") as file:
            for copy in range(round(5e6 * SCALE / size)):
                respell = cache(respeller(originals, copy))
                for nth, sentences in enumerate(parsed):
                    file.write(f"# newdoc id = {nth}/{copy}\n")
                    for tokens in sentences:
                        for place, (form, lemma, tag, head, label) in enumerate(tokens, 1):
                            spelt = respell(lemma)
                            words = f"{form if spelt == lemma else respell(form)}\t{spelt}"
                            file.write(f"{place}\t{words}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n")
                        file.write("\n")
        return path

    def parsed(self):
        """Sketches and patterns against `kwic` of their word. Target: 3× at most."""
        with self.built(f"parsed-{SCALE:g}", self.treebank) as index:
            for word in ("decision", "take"):
                pattern = f'[lemma="{word}"] []{{0,3}} [word!="council"]'
                calls = [(index.kwic, word), (index.sketch, word), (index.kwic, pattern)]
                jobs = [partial(timed, *call) for call in calls]
                alternate(1, *jobs)
                kwic, *others = alternate(self.args.runs, *jobs)
                for name, taken in zip((f"sketch {word}", pattern), others, strict=True):
                    row(name, f"{taken:.3f} s", f"kwic {kwic:.3f} s", f"{taken / kwic:.1f}×")

    def unpunctuated(self):
        """Peak memory on one line with no punctuation."""
        for megabytes in (0.5, 20 * SCALE):
            path = self.args.work / "line.txt"
            path.write_text("red wine and white wine or tea " * int(megabytes * 32258))
            self.ingest(path)
            macro = run(sys.executable, "-c", MACRO, self.db, "from kwic('white wine')")
            command = run(COLLODB, "kwic", self.db, "white wine")
            peaks = (f"{done.gigabytes * 1000:.0f} MB" for done in (macro, command))
            row(f"kwic on one line of {megabytes:g} MB: macro, command", *peaks)
        fresh(self.db)


if __name__ == "__main__":
    Patterns().main()
