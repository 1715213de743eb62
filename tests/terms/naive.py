"""Scores and weights as docs/terms.md defines them, in plain Python, for simple English.

It shares with collodb only the lists of words and the fitted constants.
"""

import math
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import wordfreq

from collodb.text import languages

ENGLISH = languages.language("en")
ROLES = {word: role for role, words in ENGLISH.markers.items() for word in words}


def model(name, signals):
    source = (Path(__file__).parents[2] / f"sql/macros/fitted/{name}.sql").read_text()
    weights = re.findall(r"([+-]) ([\d.]+) \* (\w+)", source)
    total = sum(float(sign + size) * signals.get(signal, 0) for sign, size, signal in weights)
    return math.exp(float(re.search(r"(-?[\d.]+)::double", source)[1]) + total)


def is_content(word):
    return bool(word) and word not in ENGLISH.function_words and not word.isdigit()


class Corpus:
    def __init__(self, texts):
        # Punctuation is "", and a text ends with some.
        self.texts = [[t.strip(".,") for t in re.findall(r"[\w-]+|[.,]", x.lower())] for x in texts]
        self.freq = Counter(word for text in self.texts for word in text if word)
        self.total = self.freq.total()
        self.places = defaultdict(list)
        for number, text in enumerate(self.texts):
            for n in (1, 2, 3):
                for start in range(len(text) - n):
                    if all(gram := tuple(text[start : start + n])):
                        self.places[gram].append((number, start))

    def docs(self, *grams):
        return len({number for gram in grams for number, _ in self.places[gram]})

    def beside(self, gram, offset):
        return [self.texts[d][i + offset] if i + offset >= 0 else "" for d, i in self.places[gram]]

    def concept(self, gram):
        def root(word):
            plural = is_content(word) and word.endswith("s") and word[:-1] in self.freq
            return word[:-1] if plural else word

        return "".join(root(part) for word in gram for part in word.split("-"))

    def concepts(self):
        found = defaultdict(list)
        for gram in self.places:
            if re.fullmatch("c([gl]?c)*", self.shape(gram)):
                found[self.concept(gram)].append(gram)
        return found.values()

    def shape(self, gram):
        return "".join("c" if is_content(word) else ROLES.get(word, "x")[0] for word in gram)

    @cache  # noqa: B019
    def word(self, word):
        before, after = ([ROLES.get(w, w) for w in self.beside((word,), i)] for i in (-1, 1))
        nominal = before.count("determiner") + before.count("genitive") + after.count("genitive")
        verbal = before.count("verbal") + after.count("determiner")
        listed = wordfreq.get_frequency_dict("en", "small").get(word)
        return {
            "nounness": math.log((nominal + 0.8) / (nominal + verbal + 1.2)),
            "finality": math.log((after.count("") + 0.4) / (self.freq[word] + 2)),
            "burstiness": math.log(self.freq[word] / self.docs((word,))),
            "length": math.log(min(len(word), 14)),
            "familiarity": math.log10(listed) + 6.3 if listed else 0,
            "commonness": math.log(self.freq[word] / self.total),
        }

    def glue(self, word):
        return round(math.exp(self.word(word)["nounness"]), 2) if is_content(word) else 0

    def signals(self, gram):
        first, last, shape = self.word(gram[0]), self.word(gram[-1]), self.shape(gram)
        summed = ("burstiness", "length", "familiarity", "commonness")
        return {name: first[name] + last[name] for name in summed} | {
            "single": len(gram) == 1,
            "linked": "l" in shape,
            "genitive": "g" in shape,
            "further_words": max(shape.count("c") - 2, 0),
            "first_nounness": first["nounness"],
            "last_nounness": last["nounness"],
            "finality": last["finality"],
            "last_length": last["length"],
            "first_documents": math.log(self.docs(gram[:1]) + 0.5),
            "odd": any(len(w) < 3 or ROLES.get(w) == "numeral" for w in (gram[0], gram[-1])),
            "gerund": gram[-1].endswith("ing"),
            "participle": bool(re.search("[^e]ed$|ly$", gram[-1])),
        }

    def terms(self):
        """Each term's freq, doc_freq, variants and score."""
        found = {}
        for forms in self.concepts():
            count = {gram: len(self.places[gram]) for gram in forms}
            lead = min(forms, key=lambda gram: (-count[gram], " ".join(gram)))
            freq = sum(count.values())
            left = sum(len(self.places[prefix]) for prefix in {g[:-1] or g for g in forms})
            right = sum(self.freq[last] for last in {gram[-1] for gram in forms})
            if len(lead) == 1 or freq * self.total <= left * right:
                continue
            led = Counter(w for g in forms for w in self.beside(g, -1) if is_content(w))
            following = [
                (self.texts[d] + [""])[i + len(g) : i + len(g) + 2]
                for g in forms
                for d, i in self.places[g]
            ]
            trailed = Counter(word for word, _ in following if is_content(word))
            completed = Counter(later for word, later in following if word == "of" and later)
            longer = [led, trailed] + [completed] * (set(self.shape(lead)) != {"c"})
            if freq > 1 and any(seen >= 0.9 * freq for side in longer for seen in side.values()):
                continue
            if freq >= 10 and sum(seen for _, seen in trailed.most_common(2)) >= 0.9 * freq:
                continue
            context = {
                f"{name}_freedom": math.log((freq - side.total() + 0.3) / (freq + 0.6))
                for name, side in {"left": led, "right": trailed, "link": completed}.items()
            }
            top, quality = max(
                (count[g], min(model("term_model", self.signals(g)), 1)) for g in forms if g[1:]
            )
            score = min(freq, 2 * top) * quality * model("context_model", context)
            variants = sorted(" ".join(gram) for gram in forms if gram != lead)
            found[" ".join(lead)] = (freq, self.docs(*forms), variants, score)
        return found

    def keyphrases(self, number):
        """Each keyphrase's freq and weight in one text."""
        text, found = self.texts[number], {}
        for forms in self.concepts():
            starts = {
                g: own for g in forms if (own := [i for d, i in self.places[g] if d == number])
            }
            if not starts:
                continue
            lead = min(starts, key=lambda gram: (-len(starts[gram]), starts[gram][0]))
            spans = [(i, i + len(gram)) for gram in starts for i in starts[gram]]
            apart = [(1 - self.glue(text[a - 1])) * (1 - self.glue(text[b])) for a, b in spans]
            freq, docs = len(spans), max(map(self.docs, starts))
            freedom, recurs = (
                math.log((sum(apart) + 0.6) / (freq + 1.2)),
                len(lead) > 1 and docs > 1,
            )
            signals = {
                "words": math.log(model("wording_model", self.signals(lead))),
                "repeats": math.log(freq - len(text) / (len(text) + 1000)),
                "single_repeats": (len(lead) == 1) * math.log(freq),
                "lateness": math.log(min(spans)[0] + 5),
                "spread": (max(spans)[0] - min(spans)[0]) / len(text),
                "freedom": freedom,
                "attached": (1 - max(apart)) * (0.5 if recurs else 1),
                "buried": max(-1.6 - freedom, 0),
                "rarity": math.log((len(self.texts) + 1) / docs),
                "recurs": recurs,
            }
            found[" ".join(lead)] = (freq, model("keyphrase_model", signals))
        return found
