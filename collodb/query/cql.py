"""The core of the Corpus Query Language, parsed into the runs of fixed length that it allows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn, TypeVar

from collodb.errors import UsageError

MAX_TOKENS = 40
MAX_BRANCHES = 256
MAX_TESTS = 40
MAX_DEPTH = 20
OPEN_REPEAT = 8
"""How often `*`, `+` and `{n,}` repeat at most."""

ATTRIBUTES = {"word": "word", "lc": "word", "lemma": "lemma", "lemma_lc": "lemma"}
ATTRIBUTES |= dict.fromkeys(("pos", "tag", "upos"), "pos")

Branch = tuple[int | None, ...]
"""For each token, the number of its test, or None for `[]`."""

T = TypeVar("T")

_STRING = r'"((?:[^"\\]|\\.)*+)"' + r"|'((?:[^'\\]|\\.)*+)'"
_REPEAT = r"[?*+]|\{\s*(\d{0,4})\s*(,?)\s*(\d{0,4})\s*\}"


class Atom(NamedTuple):
    """One comparison, as in `lemma="take"`."""

    attribute: str
    value: str
    is_literal: bool
    ignores_case: bool
    place: int


@dataclass
class Query:
    text: str
    atoms: list[Atom] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    """Conditions in SQL, in which `atom_N` is the Nth atom."""
    branches: list[Branch] = field(default_factory=list)
    is_cut: bool = False
    """Whether an open repeat was given a bound."""

    def refuse(self, place: int, cause: str) -> NoReturn:
        start = max(place - 60, 0)
        line = re.sub(r"[\s\x00-\x1f]", " ", self.text[start : place + 30])
        raise UsageError(
            f"Cannot read the pattern at character {place + 1}: {cause}\n"
            f"  {line}\n  {' ' * (place - start)}^"
        )


def is_cql(text: str) -> bool:
    """Whether it has a token in brackets, or opens with one. Words in one pair of quotes do not."""
    if re.search(r"""\[\s*+\w++\s*+!?==?\s*+["']|(?<!\S)\[\]""", text):
        return True
    return bool(re.match(r'[\s(]*+[\["]', text)) and not re.fullmatch(r'\s*"[^" ]* [^"]*"\s*', text)


def parse(text: str) -> Query:
    return _Parser(Query(text)).whole()


class _Parser:
    def __init__(self, query: Query) -> None:
        self.query, self.place, self.depth = query, 0, 0

    def whole(self) -> Query:
        branches = self.choice()
        self.take(r"within\s*(?:s\b|<s\s*/>)")  # every pattern stays within a sentence
        self.take(";")
        if self.here() < len(self.query.text):
            self.refuse('expected a token, such as [word="red"], or the end.')
        self.query.branches = [branch for branch in branches if branch]
        if not self.query.branches:
            self.query.refuse(0, "it matches no word at all.")
        return self.query

    def choice(self) -> list[Branch]:
        branches = self.sequence()
        while self.take(r"\|"):
            place = self.here()
            branches = self.limited(branches + self.sequence(), place)
        return branches

    def sequence(self) -> list[Branch]:
        branches = self.repeated()
        while self.query.text.startswith(("[", "(", '"', "'"), place := self.here()):
            branches = self.joined(branches, self.repeated(), place)
        return branches

    def repeated(self) -> list[Branch]:
        once, place = self.item(), self.here()
        if not (repeat := self.take(_REPEAT)):
            if self.take(r"(?=\{)"):
                self.refuse("write a repeat as {2} or {0,3}.")
            return once
        signs = {"?": ("0", ",", "1"), "*": ("0", ",", ""), "+": ("1", ",", "")}
        low, comma, high = signs.get(repeat[0]) or repeat.groups()
        if not (low or high) or (high and not comma):
            self.query.refuse(place, "write a repeat as {2} or {0,3}.")
        least = int(low or 0)
        most = int(high) if high else max(least, OPEN_REPEAT) if comma else least
        self.query.is_cut |= bool(comma and not high)
        if not least <= most <= MAX_TOKENS:
            self.query.refuse(place, f"a repeat goes from fewer to more, up to {MAX_TOKENS}.")
        runs: list[Branch] = [()]
        branches = [] if least else runs
        for times in range(1, most + 1):
            runs = self.joined(runs, once, place)
            branches = self.limited(branches + runs, place) if times >= least else []
        return branches

    def item(self) -> list[Branch]:
        place = self.here()
        if self.take(r"\("):
            return self.bracketed(self.choice)
        if self.take(r"\[\s*\]"):
            return [(None,)]
        if self.take(r"\["):
            test = self.either()
            self.expect(r"\]", "], & or |")
        elif self.take("(?=[\"'])"):
            test = self.atom("word", is_literal=False)
        else:
            self.refuse('expected a token, such as [word="red"], "red" or [].')
        if test not in self.query.tests:
            self.query.tests.append(test)
        if len(self.query.tests) > MAX_TESTS:
            self.query.refuse(place, f"a pattern has {MAX_TESTS} different tokens at most.")
        return [(self.query.tests.index(test),)]

    def either(self) -> str:
        parts = [self.both()]
        while self.take(r"\|"):
            parts.append(self.both())
        return " or ".join(parts)

    def both(self) -> str:
        parts = [self.comparison()]
        while self.take("&"):
            parts.append(self.comparison())
        return " and ".join(parts)

    def comparison(self) -> str:
        is_negated = bool(self.take("!"))
        if self.take(r"\("):
            test = f"({self.bracketed(self.either)})"
        else:
            place = self.here()
            name = self.expect(r"\w+", "word, lemma or pos")[0]
            if name.lower() not in ATTRIBUTES:
                self.query.refuse(place, f"tokens have word, lemma and pos, and no {name}.")
            sign = self.expect("!?==?", "= or !=")[0]
            test = self.atom(ATTRIBUTES[name.lower()], sign.endswith("=="), name.endswith("lc"))
            is_negated ^= sign.startswith("!")
        return f"not {test}" if is_negated else test

    def atom(self, attribute: str, is_literal: bool, ignores_case: bool = False) -> str:
        place = self.here()
        value = self.expect(_STRING, 'a value between two quotes, as in "red"')[0][1:-1]
        flags = (self.take("%[cl]+") or [""])[0]
        is_literal |= "l" in flags or not re.search(r"[\\.^$*+?()\[\]{}|]", value)
        atoms = self.query.atoms
        atoms.append(Atom(attribute, value, is_literal, ignores_case or "c" in flags, place))
        if len(atoms) > 2 * MAX_TESTS:
            self.query.refuse(place, 'too many comparisons. Join some, as in "take|make".')
        return f"atom_{len(atoms) - 1}"

    def bracketed(self, inner: Callable[[], T]) -> T:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.refuse(f"brackets nest {MAX_DEPTH} deep at most.")
        found = inner()
        self.expect(r"\)", ")")
        self.depth -= 1
        return found

    def joined(self, heads: list[Branch], tails: list[Branch], place: int) -> list[Branch]:
        return self.limited([head + tail for head in heads for tail in tails], place)

    def limited(self, branches: list[Branch], place: int) -> list[Branch]:
        branches = list(dict.fromkeys(branches))
        if len(branches) > MAX_BRANCHES:
            cause = f"its choices and repeats make over {MAX_BRANCHES} sequences. Narrow a repeat."
            self.query.refuse(place, cause)
        if max(map(len, branches)) > MAX_TOKENS:
            self.query.refuse(place, f"a hit has {MAX_TOKENS} tokens at most. Narrow a repeat.")
        return branches

    def here(self) -> int:
        """The place of the next character that is no space."""
        self.place = len(self.query.text) - len(self.query.text[self.place :].lstrip())
        return self.place

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self.query.text, self.here()):
            self.place = found.end()
        return found

    def expect(self, pattern: str, named: str) -> re.Match[str]:
        return self.take(pattern) or self.refuse(f"expected {named}.")

    def refuse(self, cause: str) -> NoReturn:
        self.query.refuse(self.here(), cause)
