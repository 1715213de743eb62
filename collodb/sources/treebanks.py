"""Documents from CoNLL-U and CoNLL-U Plus, with their sentences, tokens and parses."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from collodb.sources import limits
from collodb.sources.batch import ReadOptions, Sentences, Token
from collodb.sources.decoding import Lines, decode_line
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Document, Row

_NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
_TOKEN_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_NUMBER = re.compile(r"\d{1,9}")
_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_USED = ("ID", "FORM", "LEMMA", "UPOS", "HEAD", "DEPREL", "MISC")
_CONTENT_TAGS = frozenset({"ADJ", "NOUN", "PROPN", "VERB"})


@dataclass
class Draft:
    """A document of ready-made tokens that is being read."""

    id: str | None = None
    line: int = 0
    """Where its opening mark is, or 0 if it has none."""
    metadata: dict[str, str] = field(default_factory=dict)
    sentences: Sentences = field(default_factory=list)
    size: int = 0
    fault: Unreadable | None = None

    def grow(self, line: str, number: int) -> None:
        self.size += len(line)
        limits.check_size(self.size, number)

    def rows(self, is_alone: bool = False) -> Iterator[Row]:
        """The document, if there is one. Line 0 says that it is the whole file."""
        if self.line or self.sentences or self.fault:
            document = self.fault or Document(self.id, self.sentences or "", self.metadata)
            yield self.line or int(not is_alone), document


def treebank_rows(lines: Lines, options: ReadOptions) -> Iterator[Row]:
    document = Draft()
    sentence = _Sentence()
    columns = _Columns.named(_STANDARD)
    for number, raw in lines:
        if options.growing and not raw.endswith(b"\n"):
            break
        try:
            line = decode_line(raw, number, options).strip()
            if not line:
                sentence.close(document)
            elif newdoc := _NEWDOC.match(line):
                # Some treebanks repeat the id above each sentence of a document.
                if newdoc[1] and newdoc[1] == document.id:
                    continue
                sentence.close(document)
                yield from document.rows()
                document = Draft(newdoc[1] or None, number)
            elif declared := _COLUMNS.match(line):
                columns = _Columns.named(declared[1].upper().split())
            elif not document.fault and (line[0] != "#" or columns.is_token(line)):
                document.grow(line, number)
                sentence.add(columns.cells(line, number), number)
        except Unreadable as fault:
            fault.line = fault.line or number
            document.fault = document.fault or fault
    sentence.close(document)
    yield from document.rows(is_alone=True)


class _Columns(NamedTuple):
    """Where a file keeps each column, as CoNLL-U Plus lets it choose."""

    width: int
    has_ids: bool
    pick: Callable[[list[str]], Any]

    @classmethod
    def named(cls, names: Sequence[str]) -> "_Columns":
        if "FORM" not in names:
            raise Unreadable("its global.columns lack FORM. Add the words as that column.")
        places = (names.index(name) if name in names else -1 for name in _USED)
        return cls(len(names), "ID" in names, itemgetter(*places))

    def is_token(self, line: str) -> bool:
        """Whether a line that opens with # is no comment, as happens when FORM comes first."""
        return not self.has_ids and line.count("\t") + 1 == self.width > 1

    def cells(self, line: str, number: int) -> tuple[str, ...]:
        cells = line.split("\t")
        if len(cells) != self.width:
            raise Unreadable(
                f"it is not a CoNLL-U token. Give it {self.width} columns between tabs.", number
            )
        return self.pick([*cells, ""])


class _Word(NamedTuple):
    number: int
    lemma: str
    tag: str
    head: int
    relation: str


class _Sentence:
    """Tokens as they are written, each with the words inside it: `du` holds `de` and `le`."""

    def __init__(self) -> None:
        self.tokens: list[tuple[str, bool, list[_Word]]] = []
        self.contracted = range(0)

    def add(self, cells: tuple[str, ...], line: int) -> None:
        given, form, lemma, tag, head, relation, misc = cells
        match = _TOKEN_ID.fullmatch(given or str(len(self.tokens) + 1))
        if not match:
            raise Unreadable("it is not a CoNLL-U token. Give it a number as its ID.", line)
        first, mark, last = match.groups()
        if mark == ".":
            return
        if mark or int(first) not in self.contracted:
            self.tokens.append((form, "SpaceAfter=No" not in misc, []))
            self.contracted = range(int(first), int(last) + 1) if mark else range(0)
        lemma, tag, relation = ("" if cell == "_" else cell for cell in (lemma, tag, relation))
        words = self.tokens[-1][2]
        if words and not words[0].number:  # What the line of the range itself said.
            words.clear()
        governor = int(head) if _NUMBER.fullmatch(head) else 0
        words.append(_Word(0 if mark else int(first), lemma, tag, governor, relation))

    def close(self, document: Draft) -> None:
        tokens, self.tokens, self.contracted = self.tokens, [], range(0)
        places = {w.number: i for i, (*_, words) in enumerate(tokens, 1) for w in words if w.number}
        sentence = []
        for place, (form, space_after, words) in enumerate(tokens, 1):
            main = link = words[0]
            if len(words) > 1:
                main = next((word for word in words if word.tag in _CONTENT_TAGS), main)
                # In `don't`, the link that leaves the token may be any of its words'.
                link = next((w for w in (main, *words) if places.get(w.head) != place), main)
            head = places.get(link.head, 0)
            head = 0 if head == place else head
            sentence.append(Token(form, main.lemma, main.tag, space_after, head, link.relation))
        if sentence:
            document.sentences.append(sentence)
