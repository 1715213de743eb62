"""Documents from CoNLL-U, with its sentences, tokens, lemmas and tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from collodb.sources import limits
from collodb.sources.batch import BATCH_DOCUMENTS, BATCH_SIZE, Batch, Sentences, Token
from collodb.sources.decoding import Lines, decode_line
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Reading

_NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
_TOKEN_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_CONTENT_TAGS = frozenset({"ADJ", "NOUN", "PROPN", "VERB"})


@dataclass
class _Document:
    id: str | None
    line: int
    """Where its `# newdoc` is, or 0 if it has none."""
    sentences: Sentences = field(default_factory=list)
    size: int = 0
    fault: Unreadable | None = None


def read_treebank(lines: Lines, reading: Reading) -> Iterator[Batch]:
    batch = Batch(reading.origin)
    size = count = 0
    for count, document in enumerate(_documents(lines, reading), 1):
        if size >= BATCH_SIZE or len(batch.texts) >= BATCH_DOCUMENTS:
            yield batch
            batch, size = Batch(reading.origin), 0
        if document.fault:
            batch.bad.append(reading.reject(document.fault))
            continue
        batch.ids.append(document.id)
        batch.texts.append(document.sentences or "")
        batch.metadata.append(b"{}")
        batch.sources.append(reading.source)
        batch.lines.append(document.line or 1)
        size += document.size
        is_whole_file = count == 1 and not document.line
    if not count:
        raise Unreadable("it holds no sentences. Check that it was written in full.")
    if count == 1 and batch.texts and is_whole_file and reading.origin == "row":
        batch.origin, batch.ids, batch.lines = "file", [reading.source], [0]
    yield batch


def _documents(lines: Lines, reading: Reading) -> Iterator[_Document]:
    document = _Document(None, 0)
    sentence: list[Token] = []
    contracted = range(0)
    for number, raw in lines:
        if reading.options.growing and not raw.endswith(b"\n"):
            break
        try:
            line = decode_line(raw, number, reading.options).strip()
            if not line:
                sentence, contracted = [], range(0)
            elif newdoc := _NEWDOC.match(line):
                # Some treebanks repeat the id above each sentence of a document.
                if newdoc[1] and newdoc[1] == document.id:
                    continue
                if document.line or document.sentences or document.fault:
                    yield document
                document, sentence = _Document(newdoc[1] or None, number), []
            elif not line.startswith("#") and not document.fault:
                document.size += len(line)
                limits.check_size(document.size, number)
                is_new = not sentence
                contracted = _add_token(sentence, line, number, contracted)
                if is_new and sentence:
                    document.sentences.append(sentence)
        except Unreadable as fault:
            reading.reject(fault)
            document.fault = document.fault or fault
    if document.line or document.sentences or document.fault:
        yield document


def _add_token(sentence: list[Token], line: str, number: int, contracted: range) -> range:
    """Add a token as it is written. `contracted` numbers the words inside the last token."""
    cells = line.split("\t")
    match = _TOKEN_ID.fullmatch(cells[0])
    if len(cells) != 10 or not match:
        raise Unreadable(
            "it is not a CoNLL-U token. Give it ten columns between tabs, a number first.", number
        )
    form, lemma, tag = cells[1], *("" if cell == "_" else cell for cell in cells[2:4])
    first, mark, last = match.groups()
    if mark == ".":
        return contracted
    if mark is None and int(first) in contracted:
        token = sentence[-1]
        is_content = tag in _CONTENT_TAGS and token.tag not in _CONTENT_TAGS
        if int(first) == contracted.start or is_content:
            sentence[-1] = token._replace(lemma=lemma, tag=tag)
        return contracted
    sentence.append(Token(form, lemma, tag, "SpaceAfter=No" not in cells[9]))
    return range(int(first), int(last) + 1) if mark else range(0)
