"""`tag` beside gensim, and the quality of `search --expand` and of `PhraseVectorizer`.

The section `sentiment` reads WORK/sentiment/*.jsonl, each a set of rows with `text` and `label`.
"""

import random
from collections import defaultdict
from statistics import fmean, median

from corpora import rows
from harness import COLLODB, Bench, fresh, row, run, versus

import collodb

# Each takes the peers' folder, a corpus and a model's file.
PRELUDE = """
import itertools, re, sys
tools, corpus, saved = sys.argv[1:]
sys.path.insert(0, tools)
import peers
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, FrozenPhrases, Phrases
"""
# A fifth of the corpus trains sooner, and its smaller model is no slower.
TRAIN = """
sample = itertools.islice(peers.rows(corpus), 0, None, 5)
texts = (re.findall(peers.WORD, row["text"].lower()) for row in sample)
model = Phrases(texts, scoring="npmi", threshold=0.3, connector_words=ENGLISH_CONNECTOR_WORDS)
model.freeze().save(saved)
"""
TAG = """
model = FrozenPhrases.load(saved)
for words in peers.tokenised(corpus):
    print(" ".join(model[words]))
"""

OPENINGS = (
    "I am writing a dissertation and would be pleased to receive any papers on the following.",
    "Hello, sorry if this has been asked before, but my supervisor wants a short report soon.",
    "Our group has started a new project, and we need a general overview of recent work.",
    "I have been reading about this for a few weeks and still find the results hard to follow.",
    "A colleague raised this problem at a meeting last year, and nobody could give an answer.",
)
CLOSINGS = (
    "I am interested in both theory and practical experience, in this country or abroad.",
    "Any information, examples or case studies would be of great help. Thanks in advance.",
    "Reviews, comparisons of different methods and descriptions of current systems are welcome.",
    "I would also like to know the main effects, the costs, and likely future developments.",
    "Please include older articles too, as I have limited time and no access to a good library.",
)


class Searching(Bench):
    sections = ("tag", "expansion", "sentiment")

    def tag(self):
        """Whole processes, each loading a list made from the corpus. gensim runs once."""
        corpora = {
            "speeches": self.corpora.plain("un-debates"),
            "novels": self.corpora.plain("english-novels"),
            "short documents": self.corpora.short(),
        }
        phrases, saved = self.args.work / "phrases.txt", self.args.work / "phrases.gensim"
        for name, corpus in corpora.items():
            self.ingest(corpus)
            run(COLLODB, "export", self.db, "phrases", "-o", phrases)
            _, theirs = (
                run(
                    self.args.peers, "-c", PRELUDE + step, self.args.shared / "tools", corpus, saved
                )
                for step in (TRAIN, TAG)
            )
            command = COLLODB, "tag", self.db, corpus, "--phrases", phrases
            ours = median(run(*command).seconds for _ in range(self.args.runs))
            versus(f"`tag` from a frozen list: {name}", ours, "gensim", theirs.seconds)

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


def chatty(queries, texts, seed=0):
    """The aside is eight words of a random document, so it matches something, but wrongly."""
    rng, long = random.Random(seed), [words for text in texts if len(words := text.split()) > 20]
    made = {}
    for name, query in queries.items():
        words = rng.choice(long)
        start = rng.randrange(len(words) - 8)
        aside = " ".join(words[start : start + 8]).replace('"', "")
        opening, closing = rng.choice(OPENINGS), rng.choice(CLOSINGS)
        made[name] = f"{opening} {query} Earlier I looked at {aside}. {closing}"
    return made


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
