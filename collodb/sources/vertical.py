"""Documents from the vertical format of CWB and Sketch Engine: a token a line, between tags."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import chain, islice

from collodb.sources.batch import ReadOptions, Token
from collodb.sources.decoding import Lines, decode_line
from collodb.sources.limits import Unreadable
from collodb.sources.rows import Row
from collodb.sources.treebanks import Draft

_TAG = re.compile(r"<(/?)([A-Za-z_][\w:.-]*+)((?:\s.*?)?)(/?)>")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_DECLARED = re.compile(rb"<!--\s*#vrt positional-attributes:(.*?)-->")
_DOCUMENTS = ("text", "doc")
_SENTENCES = frozenset({"s", "sentence", "p", "paragraph", "head", "u", "div", "item", "seg"})
_NAMES = {
    "form": ("word", "form", "token"),
    "lemma": ("lemma", "lempos"),
    "tag": ("upos", "pos", "tag"),
    "head": ("dephead", "head"),
    "relation": ("deprel", "relation"),
}
_LEMPOS = re.compile(r".+-[a-z]")
_SAMPLE = 2000


def vertical_rows(lines: Lines, options: ReadOptions) -> Iterator[Row]:
    opening = list(islice(lines, _SAMPLE))
    columns, has_lempos = _columns([line for _, line in opening])
    document, opener, is_alone = Draft(), None, True
    sentence: list[Token] = []
    for number, raw in chain(opening, lines):
        if options.growing and not raw.endswith(b"\n"):
            break
        try:
            line = decode_line(raw, number, options).strip(" \n")
            tag = _TAG.fullmatch(line.rstrip()) if line.startswith("<") else None
            if tag is None:
                if not line.strip():
                    sentence = []
                elif not line.startswith(("<!--", "<?", "<!DOCTYPE")) and not document.fault:
                    document.grow(line, number)
                    if not sentence:
                        document.sentences.append(sentence)
                    sentence.append(_token(line.split("\t"), columns, has_lempos))
            elif tag[2] == "g" and sentence:
                sentence[-1] = sentence[-1]._replace(space_after=False)
            elif tag[2] in _DOCUMENTS and opener in (None, tag[2]):
                yield from document.rows()
                document, opener, is_alone, sentence = Draft(), None, False, []
                if not tag[1]:
                    fields = _attributes(tag[3])
                    document, opener = Draft(fields.pop("id", None) or None, number, fields), tag[2]
            elif tag[2] in _SENTENCES or tag[2] in _DOCUMENTS:
                sentence = []
                if tag[2] in _DOCUMENTS and not document.sentences:  # A <text> inside a <doc>.
                    document.metadata = _attributes(tag[3]) | document.metadata
        except Unreadable as fault:
            document.fault = document.fault or fault
    yield from document.rows(is_alone)


def _attributes(written: str) -> dict[str, str]:
    return {name: _unescaped("".join(value)) for name, *value in _ATTRIBUTE.findall(written)}


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


def _token(cells: list[str], columns: dict[str, int], has_lempos: bool) -> Token:
    found = {name: _unescaped(cells[i].strip()) for name, i in columns.items() if i < len(cells)}
    form = found.pop("form", "")
    given = {name: cell for name, cell in found.items() if cell not in ("_", "<unknown>", "@card@")}
    lemma, head = given.get("lemma", ""), given.get("head", "")
    return Token(
        form,
        lemma[:-2] if has_lempos and _LEMPOS.fullmatch(lemma) else lemma,
        given.get("tag", ""),
        head=int(head) if head.isdecimal() and len(head) < 10 else 0,
        relation=given.get("relation", ""),
    )


def _columns(opening: list[bytes]) -> tuple[dict[str, int], bool]:
    """Where each attribute is, and whether lemmas end in a part of speech, as in `house-n`."""
    texts = [line.decode(errors="replace").rstrip(" \n") for line in opening]
    tokens = [text for text in texts if text.strip() and not text.lstrip().startswith("<")]
    rows = [text.split("\t") for text in tokens if "\t" in text]
    if not rows and 2 * sum(" " in text.strip() for text in tokens) > len(tokens):
        raise Unreadable("its lines hold spaces. Give each token a line, and part columns by tabs.")
    declared = next(filter(None, map(_DECLARED.match, opening)), None)
    if declared:
        names = [name.rstrip("/") for name in declared[1].decode(errors="replace").split()]
        places = {key: [names.index(n) for n in _NAMES[key] if n in names] for key in _NAMES}
        columns = {"form": 0} | {key: found[0] for key, found in places.items() if found}
    else:
        columns = _undeclared(rows)
    lemmas = [row[i] for row in rows if (i := columns.get("lemma", len(row))) < len(row)]
    return columns, 2 * sum(bool(_LEMPOS.fullmatch(lemma)) for lemma in lemmas) > len(lemmas)


def _undeclared(rows: list[list[str]]) -> dict[str, int]:
    """The order of the columns varies. The lemma's is the one that looks most like the words."""
    others = range(1, min(max(map(len, rows), default=0), 6))
    alike = {
        i: sum(i < len(row) and row[i][:1].lower() == row[0][:1].lower() for row in rows)
        for i in others
    }
    copies = {i for i in others if all(i >= len(r) or r[i] == r[0].lower() for r in rows)}
    lemmas = [i for i in others if 2 * alike[i] > len(rows)]
    numbers = {i for i in others if all(i >= len(r) or r[i].isdigit() for r in rows)}
    tags = [i for i in others if i not in lemmas and i not in numbers]
    columns = {"form": 0}
    if lemmas:
        columns["lemma"] = max(lemmas, key=lambda i: (i not in copies, alike[i]))
    if tags:
        columns["tag"] = tags[0]
    return columns
