"""Naive oracles for exploring: loops over words, sharing no code with collodb."""

import statistics
from collections import Counter, defaultdict

import reference

STOP = {"the", "of", "for", "a", "and", "42"}


def sentences(rows):
    """Each sentence as its document, its words, and the run that each word is in."""
    for row in sorted(rows, key=lambda row: row["id"]):
        for runs in reference.sentences(row["text"]):
            words = [word for run in runs for word in run]
            yield row["id"], words, [nth for nth, run in enumerate(runs) for _ in run]


def starts(words, runs, phrase):
    parts = phrase.split()
    return [
        i
        for i in range(len(words) - len(parts) + 1)
        if runs[i] == runs[i + len(parts) - 1]
        and all(part in ("*", word) for part, word in zip(parts, words[i:], strict=False))
    ]


def freq(rows, phrase):
    return sum(len(starts(words, runs, phrase)) for _, words, runs in sentences(rows))


def lines(rows, phrase, left, right):
    n = len(phrase.split())
    return [
        (doc, words[max(i - left, 0) : i], words[i : i + n], words[i + n : i + n + right])
        for doc, words, runs in sentences(rows)
        for i in starts(words, runs, phrase)
    ]


def neighbours(rows, phrase, left, right):
    """Each word near the phrase, with the document and offset of each of its positions."""
    found, n = defaultdict(list), len(phrase.split())
    for doc, words, runs in sentences(rows):
        hits = starts(words, runs, phrase)
        for place, word in enumerate(words):
            offsets = [place - i if place < i else max(place - (i + n - 1), 0) for i in hits]
            reached = [offset for offset in offsets if -left <= offset <= right]
            if reached and 0 not in reached:
                found[word].append((doc, min(reached, key=lambda d: (abs(d), -d))))
    return found


def pairs(rows, window):
    found = defaultdict(list)
    for doc, words, _ in sentences(rows):
        for i, first in enumerate(words):
            for distance, second in enumerate(words[i + 1 : i + 1 + window], 1):
                found[first, second].append((doc, distance))
    return found


def pair_tables(rows, window):
    found, firsts, seconds = pairs(rows, window), Counter(), Counter()
    for (first, second), seen in found.items():
        firsts[first] += len(seen)
        seconds[second] += len(seen)
    return {
        f"{first} {second}": described(seen, firsts[first], seconds[second], firsts.total())
        for (first, second), seen in found.items()
    }


def described(seen, left, right, total):
    distances = [distance for _, distance in seen]
    return {
        "freq": len(seen),
        "doc_freq": len({doc for doc, _ in seen}),
        "mean_offset": statistics.fmean(distances),
        "sd_offset": statistics.stdev(distances) if len(seen) > 1 else None,
        "left_freq": left,
        "right_freq": right,
        "total": total,
        "expected": left * right / total,
        "llr": reference.llr(len(seen), left, right, total),
    }
