"""Search, suggestions and tagging: speed beside 1.0.0, and quality on sets left out of the tuning.

The section `sentiment` reads WORK/sentiment/*.jsonl, each a set of rows with `text` and `label`.
"""

import json
import shutil
import subprocess
from collections import defaultdict
from functools import cached_property
from statistics import fmean

from chatty import chatty
from corpora import rows
from harness import COLLODB, Bench, fresh, row, run

import collodb

# Run by each version's Python. It prints the median seconds of each call, each after a small add.
TIMER = """
import json, statistics, sys, time
import collodb

batches, calls = json.load(sys.stdin)
seconds = {name: [] for name in calls}
with collodb.Index(sys.argv[1]) as index:
    index.search("imports")
    for name, variants in calls.items():
        for code in variants:
            index.add(batches.pop())
            began = time.perf_counter()
            eval(code)
            seconds[name].append(time.perf_counter() - began)
print(json.dumps({name: statistics.median(each) for name, each in seconds.items()}))
"""
QUERIES = (
    "nuclear disarmament treaty negotiations",
    "small island climate change",
    "debt relief developing countries",
)
PREFIXES = ("clim", "climate ch", "united n")


class Searching(Bench):
    sections = ("reads", "expansion", "sentiment")
    millions = 70

    @cached_property
    def corpus(self):
        return self.corpora.many(self.millions)

    def timings(self, python, name, calls):
        kept = self.args.work / f"{self.corpus.stem}-{name}.duckdb"
        if not kept.exists():
            run(python, "-P", "-m", "collodb", "ingest", kept, self.corpus)
        shutil.copy(kept, fresh(self.db))
        batches = [batch[:10] for batch in self.corpora.updates(sum(map(len, calls.values())))]
        command = [python, "-P", "-c", TIMER, self.db]
        given = json.dumps([batches, calls])
        done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True)
        return json.loads(done.stdout)

    def reads(self):
        text = next(rows(self.corpus))["text"]
        calls = {
            "search with snippets": [f"index.search({q!r})" for q in QUERIES],
            "search with --where": [
                f"index.search({q!r}, where='tokens % 2 = 0')" for q in QUERIES
            ],
            "tag one text from live counts": [f"index.tag({text!r})"] * 3,
        }
        old = self.timings(self.args.old, "old", calls)
        lookup = "index.query('from lookup(?)', [['climate change']])"
        more = {"suggest": [f"index.suggest({p!r})" for p in PREFIXES], "lookup": [lookup] * 3}
        new = self.timings(COLLODB.with_name("python"), "new", calls | more)
        beside = {name: ("1.0.0", old[name]) for name in calls}
        for name, (peer, theirs) in (beside | {"suggest": ("lookup", new["lookup"])}).items():
            ours = new[name]
            row(
                name,
                f"{ours * 1e3:.0f} ms",
                f"{peer} {theirs * 1e3:.0f} ms",
                f"{theirs / ours:.1f}×",
            )

    def collections(self):
        """Each set's documents, queries and relevant ids.

        The sets of keyphrases were left out of the tuning. There a query is a phrase that three or
        more abstracts were given, and those are the relevant ones.
        """
        data = self.args.shared / "data"
        for gold in sorted((data / "search").iterdir()):
            relevant = defaultdict(set)
            for query, doc, grade in map(str.split, (gold / "qrels.tsv").read_text().splitlines()):
                if int(grade) > 0:
                    relevant[query].add(doc)
            asked = {
                q["id"]: q["text"] for q in rows(gold / "queries.jsonl") if q["id"] in relevant
            }
            yield gold.name, rows(gold / "docs.jsonl"), asked, relevant
        for name in ("inspec", "kdd"):
            documents, given = (
                list(rows(data / "keyphrases" / name / "docs.jsonl")),
                defaultdict(set),
            )
            for document in documents:
                for phrase in document["keyphrases"]:
                    given[phrase.lower()].add(document["id"])
            asked = {phrase: phrase for phrase, ids in given.items() if len(ids) >= 3}
            yield f"{name} (left out)", documents, asked, given

    def expansion(self):
        row("MAP", "queries", "plain", "--expand", "ratio")
        for name, documents, asked, relevant in self.collections():
            texts = {d["id"]: f"{d.get('title', '')}\n\n{d['text']}" for d in documents}
            index = collodb.Index(fresh(self.db))
            index.add({"id": key, "text": text} for key, text in texts.items())
            for label, queries in {"": asked, ", chatty": chatty(asked, texts.values())}.items():
                plain, expanded = (
                    precision(
                        index.search(queries=queries, expand=e, snippet=False), queries, relevant
                    )
                    for e in (False, True)
                )
                cells = f"{plain:.3f}", f"{expanded:.3f}", f"{expanded / plain:.3f}"
                row(name + label, len(queries), *cells)

    def sentiment(self):
        from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import StratifiedKFold
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.pipeline import make_pipeline

        from collodb.sklearn import PhraseVectorizer

        models = make_pipeline(TfidfTransformer(), LogisticRegression()), MultinomialNB()
        row("accuracy", "texts", "logistic: words", "phrases", "naive Bayes: words", "phrases")
        for path in sorted((self.args.work / "sentiment").glob("*.jsonl")):
            texts, labels = zip(*((r["text"], r["label"]) for r in rows(path)), strict=True)
            scores = defaultdict(list)
            for parts in StratifiedKFold(5, shuffle=True, random_state=0).split(texts, labels):
                train, test = ([texts[i] for i in part] for part in parts)
                known, wanted = ([labels[i] for i in part] for part in parts)
                for way, vectorizer in enumerate((CountVectorizer(), PhraseVectorizer())):
                    seen, unseen = vectorizer.fit_transform(train), vectorizer.transform(test)
                    for nth, model in enumerate(models):
                        scores[nth, way].append(model.fit(seen, known).score(unseen, wanted))
            row(path.stem, len(texts), *(f"{fmean(scores[key]):.3f}" for key in sorted(scores)))


def precision(hits, queries, relevant):
    """Mean average precision."""
    ranks = defaultdict(list)
    for query, rank, doc, _ in zip(*hits.to_pydict().values(), strict=True):
        if doc in relevant[query]:
            ranks[query].append(rank)
    return fmean(
        sum(nth / rank for nth, rank in enumerate(ranks[query], 1)) / len(relevant[query])
        for query in queries
    )


if __name__ == "__main__":
    Searching().main()
