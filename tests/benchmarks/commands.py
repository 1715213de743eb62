"""Every command through the CLI and Python, and every view in SQL, at three sizes."""

from collections import defaultdict

import duckdb
from corpora import rows, write
from harness import COLLODB, Bench, fresh, row, run, timed

import collodb

READERS = [
    ("info", [], {}),
    ("top", [], {}),
    ("top", [], {"where": "year >= 2000"}),
    ("top", [], {"measure": "spread", "window": 5}),
    ("score", ["public debt"], {}),
    ("query", ["from significance where ngram = 'public debt'"], {}),
    ("terms", [], {}),
    ("keyphrases", ["{id}"], {}),
    ("search", ["public debt"], {}),
    ("kwic", ["debt"], {}),
    ("collocates", ["debt"], {}),
    ("trend", ["public debt"], {"by": "year"}),
    ("compare", [], {"where": "year >= 2000"}),
    ("plot", ["cloud"], {"output": "{work}/cloud.png"}),
    ("export", ["synonyms"], {"output": "{work}/synonyms.txt"}),
    ("check", [], {}),
]
SQL = {
    "collocations": "from collocations where n = 2 order by llr desc limit 20",
    "scores": "from scores where n = 3 and freq >= 5 order by pmi desc limit 20",
    "ngrams": "from ngrams order by freq desc limit 20",
    "terms": "from terms order by score desc limit 20",
    "document_terms": "from document_terms where doc_id = '{id}'",
    "collocates": "from collocates('debt') order by llr desc limit 20",
}


class Commands(Bench):
    sections = ("everything",)

    def everything(self):
        source, work = self.corpora.addresses(), self.args.work
        tiny = write(work / "sotu-tiny.jsonl", list(rows(source))[-3:])
        cells = defaultdict(list)
        for corpus in (tiny, self.corpora.large(10, source), self.corpora.large(100, source)):
            names = {"id": next(rows(corpus))["id"], "work": work}
            cells["`ingest`"].append(f"{self.ingest(corpus).seconds:.1f}")
            for verb, arguments, options in READERS:
                arguments = [argument.format(**names) for argument in arguments]
                options = {k: v.format(**names) if k == "output" else v for k, v in options.items()}
                words = [word for name, value in options.items() for word in (f"--{name}", value)]
                outside = run(COLLODB, verb, self.db, *arguments, *words).seconds
                inside = timed(getattr(collodb.Index(self.db), verb), *arguments, **options)
                label = [verb, *(f"--{name}" for name in options if name in ("where", "window"))]
                cells[f"`{' '.join(label)}`"].append(f"{outside:.1f} / {inside:.2f}")
            with duckdb.connect(self.db, read_only=True) as plain:
                for name, sql in SQL.items():
                    seconds = timed(lambda q: plain.execute(q).fetchall(), sql.format(**names))
                    cells[f"SQL on `{name}`"].append(f"{seconds:.2f}")
            other = fresh(work / "other.duckdb")
            for verb, *rest in (("tag", tiny), ("remove", names["id"]), ("compact",), ("rebuild",)):
                cells[f"`{verb}`"].append(f"{run(COLLODB, verb, self.db, *rest).seconds:.1f}")
            cells["`merge`"].append(f"{run(COLLODB, 'merge', other, self.db).seconds:.1f}")
        for name, timings in cells.items():
            row(name, *timings)


if __name__ == "__main__":
    Commands().main()
