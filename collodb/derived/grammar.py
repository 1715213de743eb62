"""Grammatical links between lemmas, from Universal Dependencies or spaCy's English labels."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.derived.blocks import Block
from collodb.derived.ledger import Ledger
from collodb.text.texts import Ints

Mask = NDArray[np.bool_]


class Kind(IntEnum):
    """Stored in the index. `_collodb.relation_name` names each, from both ends."""

    OBJECT = 1
    SUBJECT = 2
    MODIFIER = 3
    PARTICLE = 4
    PREDICATE = 5
    POSSESSOR = 6
    RECIPIENT = 7
    INFINITIVE = 8
    PREPOSITION = 9
    AND_OR = 10
    THROUGH_PREPOSITION = 11


Links = tuple[Kind, Mask, Ints]
"""The tokens that depend on another in some way, and for every token which that would be."""

_PASSIVE = ("nsubj:pass", "nsubjpass")
_OBJECTS = ("obj", "dobj")


class _Parse:
    """The tokens of a block. A token without a head points to the last, which is a boundary."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.own = np.arange(len(block.words))
        offsets = block.column("heads")
        self.head = np.where(offsets != 0, self.own + offsets, self.own[-1])
        self.relations, self.tags = block.column("relations"), block.column("tags")

    def labelled(self, *names: str) -> Mask:
        """A name covers its subtypes: `obl` covers `obl:arg`."""
        return self._among(self.relations, names)

    def tagged(self, *names: str) -> Mask:
        return self._among(self.tags, names)

    def _among(self, column: Ints, names: Iterable[str]) -> Mask:
        labels = self.block.labels.items()
        return np.isin(column, [i for i, s in labels if s in names or s.partition(":")[0] in names])

    def written(self, regex: str) -> Mask:
        found = pc.match_substring_regex(self.block.vocabulary, regex, ignore_case=True)
        return found.to_numpy(zero_copy_only=False)[self.block.words]

    def child(self, children: Mask) -> Ints:
        """For each token, the first of some tokens that depends on it, or -1."""
        places = np.flatnonzero(children)
        heads, firsts = np.unique(self.head[places], return_index=True)
        found = np.full(len(self.own), -1)
        found[heads] = places[firsts]
        found[-1] = -1
        return found

    def has(self, *names: str) -> Mask:
        return self.child(self.labelled(*names)) >= 0


def _clauses(parse: _Parse) -> list[Links]:
    head, is_verb = parse.head, parse.tagged("VERB")
    subject = parse.labelled("nsubj") & ~parse.labelled(*_PASSIVE)
    own_subject = parse.child(subject)
    # UD hangs the subject on the predicate, and spaCy hangs both on the verb.
    is_predicate = ~is_verb & (parse.has("cop") | parse.tagged("ADJ"))
    complement = parse.labelled("acomp", "attr")
    is_copula = (parse.child(complement) >= 0) & ~is_verb
    participle = parse.labelled("acl") & is_verb & ~parse.labelled("acl:relcl")
    participle &= parse.written("(ed|en|[^n]t|ent|ade|one|wn|ld|id|rd|nd|[éiu]e?s?)$")
    participle &= ~parse.has("mark", "aux", "auxpass", "nsubj", "ccomp", *_OBJECTS)
    marked = parse.labelled("mark", "aux") & parse.tagged("PART", "ADP")
    marked &= ~parse.written("^(not|n't|ne)$")
    return [
        (Kind.OBJECT, parse.labelled(*_OBJECTS, *_PASSIVE), head),
        (Kind.OBJECT, parse.child(participle) >= 0, parse.child(participle)),
        (Kind.SUBJECT, subject & ~(is_predicate | is_copula)[head], head),
        (Kind.SUBJECT, parse.labelled("obl:agent"), head),
        (Kind.SUBJECT, parse.labelled("pobj") & parse.labelled("agent")[head], head[head]),
        (Kind.PREDICATE, is_predicate, own_subject),
        (Kind.PREDICATE, complement & is_copula[head], own_subject[head]),
        (Kind.RECIPIENT, parse.labelled("iobj", "dative") & ~parse.tagged("ADP"), head),
        (
            Kind.INFINITIVE,
            parse.labelled("acl", "xcomp") & (parse.child(marked) >= 0) & ~parse.written("ing$"),
            head,
        ),
    ]


def _phrases(parse: _Parse) -> tuple[list[Links], Ints]:
    """The links that need no clause, and for each token the preposition that governs it, or -1."""
    head = parse.head
    particle, possessor = parse.labelled("compound:prt", "prt"), parse.labelled("nmod:poss", "poss")
    nominal = parse.labelled("nmod", "obl") & ~possessor & ~parse.labelled("obl:agent")
    marker = np.where(nominal, parse.child(parse.labelled("case")), -1)
    # An elided preposition is part of its noun's token: cour d'appel.
    marker = np.where(nominal & (marker < 0) & parse.written("^d'."), parse.own, marker)
    after = parse.labelled("pobj") & parse.labelled("prep", "dative")[head]
    marker, governor = np.where(after, head, marker), np.where(after, head[head], head)
    is_marker = np.isin(parse.own, marker[marker != parse.own])
    modifier = parse.labelled("amod", "advmod", "compound") & ~particle
    modifier |= parse.labelled("nmod") & nominal & (marker < 0)
    links = [
        (Kind.MODIFIER, modifier, head),
        (Kind.PARTICLE, particle, head),
        (Kind.POSSESSOR, possessor, head),
        (Kind.AND_OR, parse.labelled("conj") & (parse.tags == parse.tags[head]), head),
        (Kind.PREPOSITION, is_marker, np.where(parse.labelled("case"), head[head], head)),
        (Kind.THROUGH_PREPOSITION, marker >= 0, governor),
    ]
    return links, marker


def tally(block: Block) -> pa.Table | None:
    if not (block.has("heads") and block.has("relations")):
        return None
    parse = _Parse(block)
    phrases, marker = _phrases(parse)
    words, lemmas = block.ids[block.words], block.column("lemmas")
    lemmas = np.where(words == 0, 0, np.where(lemmas > 0, lemmas, words))
    # A verb that serves as a preposition keeps its form: including, following.
    forms = np.where(block.column("forms") > 0, block.column("forms"), words)
    is_fixed = parse.tagged("VERB") & np.isin(parse.own, marker)
    lemmas = np.where(is_fixed, forms, lemmas)
    markers = np.where(marker == parse.own, words, lemmas[marker])
    sentence = np.repeat(np.arange(len(block.sentences)), np.diff(block.offsets))
    counted = np.append(0, np.cumsum(words > 0))
    position = counted[1:] - counted[block.offsets[sentence]]
    tables = []
    for kind, depends, heads in (*_clauses(parse), *phrases):
        own = np.flatnonzero(depends & (lemmas > 0) & (lemmas[heads] > 0))
        head = heads[own]
        columns = {
            "kind": np.full(len(own), kind),
            "doc": block.sentences["doc"].to_numpy()[sentence[own]],
            "sentence": block.sentences["sentence"].to_numpy()[sentence[own]],
            "place": position[own],
            "distance": position[head] - position[own],
            "dependent": lemmas[own],
            "dependent_tag": parse.tags[own],
            "head": lemmas[head],
            "head_tag": parse.tags[head],
            "marker": markers[own] * (kind == Kind.THROUGH_PREPOSITION),
            "freq": np.ones(len(own), np.int32),
        }
        tables.append(pa.table({name: values.astype(np.int64) for name, values in columns.items()}))
    return pa.concat_tables(tables)


_KEYS = "kind doc sentence place distance dependent dependent_tag head head_tag marker"

LINKS = Ledger("links", tuple(_KEYS.split()), ("freq",), tally)
