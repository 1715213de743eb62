"""A model-written treebank: a few sentence frames, filled at random, in either scheme of labels.

Each frame also lists the links that a sketch should find in it, so the oracle needs no grammar.
"""

import random
from typing import NamedTuple

NOUNS = ["decision", "council", "plan", "report", "vote"]
VERBS = {"take": "took taken", "make": "made made", "give": "gave given", "plan": "planned planned"}
ADJECTIVES = ["final", "hard", "new"]

# form/tag/UD head:label/spaCy's, where it differs. Capitals are filled in.
FRAMES = {
    "The/DET/2:det N1/NOUN/3:nsubj V/VERB/0:root a/DET/6:det A/ADJ/6:amod N2/NOUN/3:obj/3:dobj "
    "./PUNCT/3:punct": [(3, "subject", 2), (3, "object", 6), (6, "modifier", 5)],
    "N1/NOUN/3:nsubj:pass/3:nsubjpass was/AUX/3:aux:pass/3:auxpass P/VERB/0:root "
    "by/ADP/5:case/3:agent N2/NOUN/3:obl:agent/4:pobj ./PUNCT/3:punct": [
        (3, "object", 1),
        (3, "subject", 5),
    ],
    "They/PRON/2:nsubj V/VERB/0:root it/PRON/2:obj/2:dobj up/ADP/2:compound:prt/2:prt "
    ",/PUNCT/2:punct on/ADP/7:case/2:prep N1/NOUN/2:obl/6:pobj ./PUNCT/2:punct": [
        (2, "subject", 1),
        (2, "object", 3),
        (2, "particle", 4),
        (2, "preposition", 6),
        (2, "on ...", 7),
    ],
    "N1/NOUN/5:nsubj/4:nsubj and/CCONJ/3:cc/1:cc N2/NOUN/1:conj are/AUX/5:cop/0:ROOT "
    "A/ADJ/0:root/4:acomp ./PUNCT/5:punct/4:punct": [(1, "and/or", 3), (1, "predicate", 5)],
    "Its/PRON/2:nmod:poss/2:poss N1/NOUN/0:root to/PART/4:mark/4:aux I/VERB/2:acl "
    "A/ADJ/7:amod A/ADJ/7:amod N2/NOUN/4:obj/4:dobj": [
        (2, "possessor", 1),
        (2, "infinitive", 4),
        (4, "object", 7),
        (7, "modifier", 5),
        (7, "modifier", 6),
    ],
    "N1/NOUN/0:root P/VERB/1:acl today/NOUN/2:obl:tmod/2:npadvmod": [(2, "object", 1)],
}
INVERSES = {"modifier": "modifies", "and/or": "and/or", "on ...": "... on"}


class Token(NamedTuple):
    form: str
    lemma: str
    pos: str
    head: str
    label: str


class Sentence(NamedTuple):
    doc: str
    tokens: list[Token]
    links: list[tuple[int, str, int]]


def sentences(scheme="ud", seed=3, size=240):
    rng = random.Random(seed)
    for nth in range(size):
        frame = rng.choice(list(FRAMES))
        tokens = [_token(rng, slot.split("/"), scheme) for slot in frame.split()]
        yield Sentence(f"d{nth // 20:02}", tokens, FRAMES[frame])


def _token(rng, slot, scheme):
    form, pos, *parses = slot
    lemma = {"was": "be", "are": "be"}.get(form, form.lower())
    if form in ("N1", "N2"):
        lemma = rng.choice(NOUNS)
        form = lemma + rng.choice(["", "", "s"])
    elif form in ("V", "P", "I"):
        lemma = rng.choice(list(VERBS))
        form = [*VERBS[lemma].split(), lemma]["VPI".index(form)]
    elif form == "A":
        form = lemma = rng.choice(ADJECTIVES)
    return Token(form, lemma, pos, *parses[0 if scheme == "ud" else -1].split(":", 1))


def conllu(sentences):
    lines = []
    for doc, tokens, _ in sentences:
        lines.append(f"# newdoc id = {doc}")
        for nth, (form, lemma, pos, head, label) in enumerate(tokens, 1):
            lines.append(f"{nth}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def links(sentences):
    """Each link from both its ends: the word, the relation, the collocate, and their wording."""
    for _, tokens, listed in sentences:
        for head, name, dependent in listed:
            between = tokens[min(head, dependent) - 1 : max(head, dependent)]
            wording = " ".join(t.form.lower() for t in between if t.pos != "PUNCT")
            one, other = tokens[head - 1], tokens[dependent - 1]
            yield one, name, other, wording
            yield other, INVERSES.get(name, f"{name} of"), one, wording
