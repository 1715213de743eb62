"""Fit the models of sql/macros/fitted/, and score each gold set by a fit that left it out.

Each model is log-linear in signals that the stored macros compute. Tags and closeness are fitted
last, with the other weights fixed, so that an index without them loses nothing. Signals are kept
in the work folder: delete its *.parquet files after changing one.
"""

import argparse
import json
import runpy
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import Stemmer

import collodb
from collodb.storage import statements
from collodb.terms import corpus, embedding, passages

WORDS = """linked genitive romance_genitive further_words first_nounness last_nounness finality odd
gerund participle"""
TERM = [*WORDS.split(), "length", "familiarity", "commonness"]
CONTEXT = ["left_freedom", "right_freedom", "link_freedom"]
WORDING = [
    *WORDS.split(),
    *"single romance_single burstiness last_length first_documents familiarity".split(),
]
DOCUMENT = "repeats single_repeats lateness spread rarity recurs freedom attached".split()
MARGINS = {"attached": -2.0, "buried": -1.5}
"""Set by hand, and added to the fit. Likelihood does not see that a part crowds out other rows."""
UNSHARED = "lateness spread rarity recurs burstiness first_documents familiarity".split()
"""The terms of a passage show what a phrase looks like, but not which ones matter most."""
TAGS = """tagged_first tagged_last tagged_ending tagged_finality first_as_nominal inner_as_nominal
last_as_nominal head_as_noun""".split()
PIPELINES = {"en": "en_core_web_sm", "fr": "fr_core_news_sm"}
ENCODER = "Xenova/all-MiniLM-L6-v2"
LONGEST_TAGGED = 2_000_000
"""Bytes of a set that is still annotated."""
PASSAGE = 350
"""Words in each of the passages that the sets of terms are cut into."""
POOL = 30
RIDGE = 0.002

TERM_SIGNALS = """
with spoken as (from _collodb.spoken_words('_collodb.words')),
vocabulary as materialized (from _collodb.term_words(spoken)),
grams as (from _collodb.every_gram(1)),
shaped as materialized (from _collodb.term_forms(grams, vocabulary)),
kept as materialized (from _collodb.concepts(shaped, grams, 1)),
seen as materialized (from _collodb.sightings(kept, shaped)),
best as (
    from shaped where n > 1
    qualify row_number() over (partition by concept order by freq desc, quality desc) = 1
)
select
    whole.term, _collodb.variants(forms, whole.term) as variants,
    ln(least(whole.freq, 2 * best.freq)) as count, left_freedom, right_freedom, link_freedom,
    columns({})
from (select * exclude (n, shape) from _collodb.term_signals(kept, seen)) as whole
join best using (concept)
order by whole.term
"""
KEYPHRASE_SIGNALS = """
with grams as (from _collodb.counts(2)),
spelt as (from _collodb.keyphrase_forms(term_mentions, term_vocabulary, grams, $floor)),
worded as (from _collodb.wording_model(spelt))
select doc_id as doc, term, columns({})
from _collodb.keyphrase_signals(worded, $documents) as whole
join (select * exclude (n, size) from worded) using (doc_id, term)
where size < 1500 or freq > 1 or first_position < 400
order by doc, term
"""


class Gold:
    """One gold set: each candidate's signals, and whether it is right."""

    def __init__(self, args, folder, tagged=False, cut=False):
        self.args, self.folder, self.is_cut = args, folder, cut
        self.task = "keyphrases" if cut else folder.parent.name
        self.name, self.language = folder.name, "fr" if folder.name.endswith("_fr") else "en"
        self.stem = args.work / f"{self.name}{'-tagged' * tagged}{'-cut' * cut}"
        self.documents = args.scorer["rows"](folder / "docs.jsonl")
        if cut:
            self.documents = list(self._passages())
        self.index = collodb.Index(f"{self.stem}.duckdb")
        if not self.index.path.exists():
            texts = [{"id": row["id"], "text": row["text"]} for row in self.documents]
            self.index.add(texts, annotate=PIPELINES[self.language] if tagged else None)
        self.rows = self.kept("signals", self._signals)
        self.is_right = np.array(self._judged())
        self.columns = {name: self.rows[name].to_numpy() for name in self.rows.column_names}
        for name in UNSHARED if self.task == "keyphrases" else ():
            self.columns[f"cut_{name}"] = self.columns[name] * cut

    def _terms(self):
        lines = (self.folder / "terms.txt").read_text("utf-8").splitlines()
        return {tuple(self.args.scorer["words"](line)) for line in lines}

    def _passages(self):
        """A set of terms as one of keyphrases: each passage has the longest terms in it."""
        terms, tokens = self._terms(), [w for row in self.documents for w in row["text"].split(" ")]
        for start in range(0, len(tokens), PASSAGE):
            text = " ".join(tokens[start : start + PASSAGE])
            words, found, at = tuple(self.args.scorer["words"](text)), set(), 0
            while at < len(words):
                n = next((n for n in range(6, 0, -1) if words[at : at + n] in terms), 0)
                found.add(" ".join(words[at : at + n]))
                at += n or 1
            yield {"id": str(start), "text": text, "keyphrases": found - {""}}

    def kept(self, name, compute):
        if not (path := Path(f"{self.stem}-{name}.parquet")).exists():
            pq.write_table(compute(), path)
        return pq.read_table(path)

    def _signals(self):
        if self.task == "terms":
            return self.index.query(TERM_SIGNALS.format(TERM + TAGS))
        with self.index._reading() as session:
            known = corpus.load(session)
            (batch,) = passages.new(session, known, [row["text"] for row in self.documents])
            batch.load(session)
            query = KEYPHRASE_SIGNALS.format(list({*WORDING, *TAGS, *DOCUMENT, *MARGINS}))
            return session.execute(query, documents=known.documents, floor=known.count_floor)

    def _judged(self):
        words, terms = self.args.scorer["words"], self.rows["term"].to_pylist()
        if self.task == "terms":
            wanted = self._terms()
            forms = zip(terms, self.rows["variants"].to_pylist(), strict=True)
            return [any(tuple(words(f)) in wanted for f in (term, *rest)) for term, rest in forms]
        stems = Stemmer.Stemmer("french" if self.language == "fr" else "porter").stemWords
        wanted = [{tuple(stems(words(p))) for p in row["keyphrases"]} for row in self.documents]
        pairs = zip(self.rows["doc"].to_pylist(), terms, strict=True)
        return [tuple(stems(words(term))) in wanted[doc] for doc, term in pairs]

    def value(self, weights):
        return self.signals(weights) @ np.array([*weights.values()])

    def signals(self, names):
        return np.array([self.columns[name] for name in names], float).reshape(-1, len(self.rows)).T

    def first(self, values, count):
        """The places of each document's `count` best rows, in order."""
        docs = self.columns["doc"]
        order = np.lexsort((-values, docs))
        return order[np.arange(len(docs)) - docs.searchsorted(docs) < count]

    def add_closeness(self, weights, twin=None):
        """For more candidates than `--embed` reads, so that nearly all of any fit's have it."""

        def compute():
            best = np.sort(self.first(self.value(weights), 3 * POOL // 2))
            with self.index._reading() as session:
                texts = [row["text"] for row in self.documents]
                (batch,) = passages.new(session, corpus.load(session), texts)
                rows = self.rows.select(["doc", "term"]).take(best)
                cosines = embedding.encoder(ENCODER).closeness(rows, batch)
            return rows.append_column("closeness", pa.array(cosines))

        rows = (twin or self).kept("closeness", compute).to_pylist()
        known = {(row["doc"], row["term"]): row["closeness"] for row in rows}
        keys = zip(self.columns["doc"].tolist(), self.columns["term"], strict=True)
        usual = median(known.values())
        self.columns["closeness"] = np.array([known.get(key, usual) for key in keys])

    def score(self, values):
        if self.task == "terms":
            rows = (
                self.rows.select(["term", "variants"])
                .take(np.argsort(-values, kind="stable")[:5000])
                .to_pylist()
            )
        else:
            best = self.rows.select(["doc", "term"]).take(self.first(values, 10)).to_pylist()
            rows = [
                {"doc_id": self.documents[row["doc"]]["id"], "term": row["term"]} for row in best
            ]
        answers = Path(f"{self.stem}.jsonl")
        answers.write_text("".join(json.dumps(row) + "\n" for row in rows))
        scores = self.args.scorer[self.task](self.folder, answers)
        return scores["r-precision" if self.task == "terms" else "f1@10"]


def fit_logistic(sets, names, fixed=None):
    """Weights for the log odds that a candidate is a term, with a constant for each set."""
    x = np.vstack(
        [
            np.column_stack([gold.signals(names), np.tile(own, (len(gold.rows), 1))])
            for gold, own in zip(sets, np.eye(len(sets)), strict=True)
        ]
    )
    offset = np.concatenate([gold.value(fixed or {}) for gold in sets])
    offset -= np.quantile(offset, 0.95)
    y, weights = np.concatenate([gold.is_right for gold in sets]), np.zeros(x.shape[1])
    ridge = np.diag([3.0] * len(names) + [0.0] * len(sets))
    for _ in range(12):  # Newton's method
        chance = 1 / (1 + np.exp(-x @ weights - offset))
        curve = (x.T * (chance * (1 - chance))) @ x + ridge
        weights += np.linalg.solve(curve, (y - chance) @ x - ridge @ weights)
    return dict(zip(names, weights.tolist(), strict=False))


def fit_softmax(sets, names, fixed=None, pool=None):
    """Weights under which each document's right rows have the largest share of exp(value).

    Each set counts alike, and one that is cut a third as much.
    With a `pool`, only so many of the best under `fixed` compete.
    """
    signals, offsets, targets, lists = [], [], [], []
    for nth, gold in enumerate(sets):
        offset = gold.value(fixed or {})
        own = np.sort(gold.first(offset, pool or len(offset)))
        signals.append(gold.signals(names)[own])
        offsets.append(offset[own])
        targets.append(gold.is_right[own] / gold.is_right[own].sum() / (3 if gold.is_cut else 1))
        lists.append(gold.columns["doc"][own] + 10**6 * nth)
    x, offset, y, lists = map(np.concatenate, (signals, offsets, targets, lists))
    y /= y.sum()
    _, starts, lists = np.unique(lists, return_index=True, return_inverse=True)
    mass, weights = np.bincount(lists, y), np.zeros(len(names))
    for step in (0.3, 0.5, 0.7, 1, 1, 1, 1):
        share = np.exp(x @ weights + offset)
        share /= np.bincount(lists, share)[lists]
        means, expected = np.add.reduceat(x * share[:, None], starts), share * mass[lists]
        curve = (x.T * expected) @ x - (means.T * mass) @ means + RIDGE * np.eye(len(names))
        weights += step * np.linalg.solve(curve, (y - expected) @ x - RIDGE * weights)
    return dict(zip(names, weights.tolist(), strict=True))


def fit_terms(plain, tagged):
    """Weights in units of ln(count), and a constant that gives one candidate in 200 quality 1."""
    weights = fit_logistic(plain, ["count", *TERM, *CONTEXT])
    if tagged:
        weights |= fit_logistic(tagged, TAGS, weights)
    weights = {name: weight / weights["count"] for name, weight in weights.items()}
    words = {name: weights[name] for name in TERM + TAGS if name in weights}
    constant = -np.quantile(np.concatenate([gold.value(words) for gold in plain]), 0.995)
    return words, constant, {name: weights[name] for name in CONTEXT}


def term_values(gold, words, constant, context):
    return gold.columns["count"] + np.minimum(gold.value(words) + constant, 0) + gold.value(context)


def fit_keyphrases(plain, tagged, embedded):
    shared = WORDING + DOCUMENT
    weights = fit_softmax(plain, shared + [f"cut_{name}" for name in UNSHARED])
    weights = {name: weights[name] for name in shared}
    if tagged:
        weights |= fit_softmax(tagged, TAGS, weights, 60)
    weights |= {name: weights.get(name, 0) + margin for name, margin in MARGINS.items()}
    for gold in embedded:
        gold.columns["prior"] = gold.value(weights)
    closeness = fit_softmax(embedded, ["closeness", "prior"], weights, POOL) if embedded else {}
    return weights, closeness


def embedded_values(gold, weights, closeness):
    values = gold.value(weights)
    gold.columns["prior"] = values.copy()
    best = gold.first(values, POOL)
    values[best] += gold.value(closeness)[best] + 100
    return values


def write(name, column, weights, constant=0.0):
    lines = [f"{weight:+.3f} * {signal}" for signal, weight in weights.items()]
    body = "\n".join(f"        {line[0]} {line[1:]}" for line in lines)
    (statements.FOLDER / "macros/fitted" / f"{name}.sql").write_text(
        "-- Written by tests/benchmarks/fit_terms.py.\n"
        f"create or replace macro _collodb.{name}(signals) as table\n"
        f"select\n    *,\n    exp(\n        {constant:.3f}::double\n{body}\n    ) as {column}\n"
        "from query_table(signals);\n"
    )


def report(title, table):
    names = list(dict.fromkeys(name for row in table.values() for name in row))
    print(f"\n| {title} | " + " | ".join(names) + " |\n" + "|---" * (len(names) + 1) + "|")
    whole = [name for name in names if all(name in row for row in table.values())]
    table["mean"] = {name: fmean(row[name] for row in table.values()) for name in whole}
    for label, row in table.items():
        cells = (f"{row[name]:.3f}" if name in row else "" for name in names)
        print(f"| {label} | " + " | ".join(cells) + " |", flush=True)


def load(args, task):
    folders = sorted((args.shared / "data" / task).iterdir())
    small = [f for f in folders if (f / "docs.jsonl").stat().st_size < LONGEST_TAGGED]
    return [Gold(args, f) for f in folders], [Gold(args, f, True) for f in small if args.tags]


def terms(args):
    plain, tagged = load(args, "terms")
    table = {gold.name: {} for gold in plain}
    for domain in {gold.name.split("_")[0] for gold in plain}:
        model = fit_terms(*([g for g in sets if domain not in g.name] for sets in (plain, tagged)))
        for column, sets in (("left out", plain), ("with tags", tagged)):
            for gold in (g for g in sets if domain in g.name):
                table[gold.name][column] = gold.score(term_values(gold, *model))
    report("terms: R-precision", table)
    if args.write:
        words, constant, context = fit_terms(plain, tagged)
        write("term_model", "quality", words, constant)
        write("context_model", "wholeness", context)


def keyphrases(args):
    plain, tagged = load(args, "keyphrases")
    cut = [Gold(args, f, cut=True) for f in sorted((args.shared / "data/terms").iterdir())]
    embedded = [gold for gold in plain if gold.language == "en" and args.embed]
    first, _ = fit_keyphrases(plain + cut, [], [])
    for gold in embedded:
        gold.add_closeness(first)
    table = {}
    for gold in plain:
        every = (plain + cut, tagged, embedded)
        others = ([g for g in sets if g.name != gold.name] for sets in every)
        weights, closeness = fit_keyphrases(*others)
        row = table[gold.name] = {"left out": gold.score(gold.value(weights))}
        if gold in embedded:
            row["--embed"] = gold.score(embedded_values(gold, weights, closeness))
        for twin in (g for g in tagged if g.name == gold.name):
            row["with tags"] = twin.score(twin.value(weights))
            if gold in embedded:
                twin.add_closeness(weights, gold)
                row["both"] = twin.score(embedded_values(twin, weights, closeness))
    weights, closeness = fit_keyphrases(plain + cut, tagged, embedded)
    for gold in plain:
        table[gold.name]["in the fit"] = gold.score(gold.value(weights))
    report("keyphrases: F1@10", table)
    if args.write:
        wording = {name: weights.pop(name) for name in WORDING + TAGS if name in weights}
        write("wording_model", "wording", wording)
        write("keyphrase_model", "weight", {"words": 1} | weights)
        if closeness:
            write("embedding_model", "boost", closeness)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with data/ and tools/")
    parser.add_argument("work", type=Path, help="a folder for indexes and signals")
    parser.add_argument("--only", choices=("terms", "keyphrases"))
    parser.add_argument("--tags", action="store_true", help="also fit and score with spaCy's tags")
    parser.add_argument("--embed", action="store_true", help=f"and with {ENCODER}")
    parser.add_argument("--write", action="store_true", help="save the fit on all sets")
    args = parser.parse_args()
    passages.BATCH = 10**12  # a whole set at once
    args.scorer = runpy.run_path(str(args.shared / "tools/score.py"))
    args.work.mkdir(parents=True, exist_ok=True)
    for task in (terms, keyphrases):
        if args.only in (None, task.__name__):
            task(args)
