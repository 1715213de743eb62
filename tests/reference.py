"""The naive oracle: plain Python over plainly punctuated text, sharing no code with collodb."""

import math
import random
import re
from collections import Counter

WORDS = "the of for a and stock market cure cancer new york times red wine".split()
WORDS += "interest rate door knock make decision 42 old big".split()
FOREIGN = ["Café", "café noir", "Straße", "ЛУНА", "луна", "λόγος", "हिन्दी", "d'appel", "covid-19"]


def sentences(text):
    """Sentences, each a list of its runs of words between punctuation."""
    return [
        [run.split() for run in re.split(r"[,;]", sentence) if run.split()]
        for sentence in re.split(r"[.!?]|\n\s*\n", text.lower())
    ]


def runs(text):
    return [run for sentence in sentences(text) for run in sentence]


def grams(text, n):
    return [" ".join(run[i : i + n]) for run in runs(text) for i in range(len(run) - n + 1)]


def counts(texts, max_n=3):
    """Each word and n-gram, with its freq and doc_freq."""
    freq, doc_freq = Counter(), Counter()
    for text in texts:
        found = [gram for n in range(1, max_n + 1) for gram in grams(text, n)]
        freq.update(found)
        doc_freq.update(set(found))
    return {gram: (freq[gram], doc_freq[gram]) for gram in freq}


def llr(o, left, right, total):
    cells = [
        (o, left * right),
        (left - o, left * (total - right)),
        (right - o, (total - left) * right),
        (total - left - right + o, (total - left) * (total - right)),
    ]
    if any(seen < 0 or margins == 0 for seen, margins in cells):
        return None
    value = 2 * sum(seen * math.log(seen * total / margins) for seen, margins in cells if seen)
    return value if o * total >= left * right else -value


def tables(texts, max_n=3):
    """Each n-gram's (O, L, R, N)."""
    freq = {gram: pair[0] for gram, pair in counts(texts, max_n).items()}
    total = sum(count for gram, count in freq.items() if " " not in gram)
    return {
        gram: (count, freq[gram.rpartition(" ")[0]], freq[gram.rpartition(" ")[2]], total)
        for gram, count in freq.items()
        if " " in gram
    }


def text(rng, length=40, more=()):
    """Random text in which some phrases recur."""
    phrases = [*WORDS, "stock market", "cure for cancer", "new york times", "Red wine", *more]
    gaps = [" "] * 12 + [", ", ". ", "\n", "\n\n"]
    return "".join(rng.choice(phrases) + rng.choice(gaps) for _ in range(rng.randrange(length)))


def corpus(seed, size=30, length=60):
    """Rows with an id, a text, a year and a country."""
    rng = random.Random(seed)
    return [
        {
            "id": f"d{i}",
            "text": text(rng, length),
            "year": 2000 + i % 5,
            "country": rng.choice(["FRA", "ARG", "JPN"]),
        }
        for i in range(size)
    ]


def stored(index, **options):
    """What an index has, in the shape that `counts` gives."""
    sql = "from unigrams union all select ngram, freq, doc_freq from ngrams"
    rows = [tuple(row.values()) for row in index.query(sql, **options).to_pylist()]
    found = {gram: (freq, doc_freq) for gram, freq, doc_freq in rows}
    assert len(found) == len(rows)
    return found


def ids(index):
    return sorted(index.query("from documents")["doc_id"].to_pylist())
