"""Words, languages, and a model's speed."""

import os
import sys
from collections import Counter
from itertools import islice

from corpora import rows, write
from harness import Bench, alternate, row, run

from collodb.text.encoding import encode
from collodb.text.spelling import fold
from collodb.text.texts import Texts
from collodb.text.tokenizer import Tokenizer

MODEL = "en_core_web_sm"
ANNOTATED = int(os.environ.get("ANNOTATED", 2500))
"""Documents of 200 words for the model."""

SPACY = """
import json, os, sys
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import spacy
texts = [json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8")]
nlp = spacy.load(sys.argv[1], exclude=["ner"])
for _ in nlp.pipe(texts, batch_size=32, n_process=len(os.sched_getaffinity(0))):
    pass
"""


def encoded(texts):
    return encode(Texts.of(text.encode() for text in texts), Tokenizer(False, None, None))


class Text(Bench):
    sections = ("words", "languages", "annotation")

    def words(self):
        """Against the tokens of the PUD treebanks, as a bag of words for each sentence."""
        for path in sorted((self.args.shared / "data" / "languages").glob("*.conllu")):
            blocks = [block.splitlines() for block in path.read_text("utf-8").strip().split("\n\n")]
            texts = [next(n[9:] for n in lines if n.startswith("# text = ")) for lines in blocks]
            found, ours = encoded(texts), [Counter() for _ in texts]
            keys = found.vocabulary.take(found.words).to_pylist()
            for text, a, b in zip(found.documents, found.offsets, found.offsets[1:], strict=False):
                ours[text].update(key.lower() for key in keys[a:b] if key)
            theirs = [Counter(map(fold, surface_words(lines))) for lines in blocks]
            shared = sum((a & b).total() for a, b in zip(ours, theirs, strict=True))
            shares = (shared / sum(map(Counter.total, bags)) for bags in (ours, theirs))
            row(path.stem, *(f"{share:.2f}" for share in shares))

    def languages(self):
        """Right, undecided and wrong, for single sentences and for runs of five."""
        for path in sorted((self.args.shared / "data" / "languages").glob("*.jsonl")):
            sentences, cells = [r["text"] for r in rows(path)], []
            for size in (1, 5):
                texts = [" ".join(sentences[i : i + size]) for i in range(0, len(sentences), size)]
                found = Counter(encoded(texts).languages.to_pylist())
                right, undecided = found[path.stem], found[None]
                counts = (right, undecided, len(texts) - right - undecided)
                cells += [f"{count / len(texts):.1%}" for count in counts]
            row(path.stem, *cells)

    def annotation(self):
        """A whole ingest against spaCy on as many processes, which stores nothing."""
        documents = islice(rows(self.corpora.short()), ANNOTATED)
        corpus = write(self.args.work / f"annotated{ANNOTATED}.jsonl", documents)
        words = sum(len(document["text"].split()) for document in rows(corpus))
        ours, theirs = alternate(
            1,
            lambda: self.ingest(corpus, "--annotate", MODEL).seconds,
            lambda: run(sys.executable, "-c", SPACY, MODEL, corpus).seconds,
        )
        speeds = f"{words / ours:,.0f} words/s", f"spaCy {words / theirs:,.0f} words/s"
        row("ingest --annotate", *speeds, f"{theirs / ours:.0%}")


def surface_words(lines):
    """A sentence's tokens as written, so "du" and not "de le", without its punctuation."""
    covered = 0
    for number, form, *_ in (line.split("\t") for line in lines if line[0] != "#"):
        first, _, last = number.partition("-")
        if first.isdigit() and int(first) > covered:
            covered = int(last or first)
            if any(map(str.isalnum, form)):
                yield form


if __name__ == "__main__":
    Text().main()
