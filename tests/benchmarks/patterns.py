"""What a look in the text costs: as the corpus grows, on parsed text, and without punctuation.

python tests/benchmarks/patterns.py SHARED WORK [--only SECTION...]
"""

import os
import sys
from functools import partial

from harness import COLLODB, Bench, alternate, fresh, row, run, timed

import collodb

SCALE = float(os.environ.get("BENCH_SCALE", "1"))
"""Below 1 for a trial run."""

MACRO = "import duckdb, sys; duckdb.connect(sys.argv[1], True).execute(sys.argv[2]).fetchall()"


class Patterns(Bench):
    sections = ("rare", "parsed", "unpunctuated")

    def built(self, name, corpus):
        index = collodb.Index(self.args.work / f"{name}.duckdb")
        if not index.path.exists():
            run(COLLODB, "ingest", index.path, corpus())
        return index

    def rare(self):
        """`kwic` of a rare phrase on 10M and 100M words, right after a small add. Target: 2×."""
        times = []
        for millions in (10 * SCALE, 100 * SCALE):
            corpus = partial(self.corpora.large, millions)
            with self.built(f"patterns-{millions:g}", corpus) as index:

                def once(index=index):
                    index.add([f"The speckled axolotl of {os.urandom(4).hex()} is rare."])
                    return timed(index.kwic, "speckled axolotl")

                once()
                times += alternate(max(self.args.runs, 5), once)
        row("kwic of a rare phrase", *(f"{t:.3f} s" for t in times), f"{times[1] / times[0]:.1f}×")

    def parsed(self):
        """Sketches and patterns against `kwic` on 5M words: copies of a treebank. Target: 3×."""

        def copies():
            lines = (self.args.shared / "data/languages/en.conllu").read_text("utf-8").splitlines()
            text = "\n".join(line for line in lines if not line.startswith("#"))
            trees = text.strip().split("\n\n")
            size = round(5e6 * SCALE * len(trees) / text.count("\n"))
            path = self.args.work / "parsed.conllu"
            with path.open("w", encoding="utf-8") as file:
                for nth in range(size):
                    file.write(f"# newdoc id = {nth}\n" * (nth % 50 == 0))
                    file.write(trees[nth % len(trees)] + "\n\n")
            return path

        with self.built(f"parsed-{SCALE:g}", copies) as index:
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
