"""The text of HTML, XML and Markdown, with a blank line between blocks."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any, Literal

import webencodings
from lxml import etree

from collodb.sources.batch import ReadOptions
from collodb.sources.chrome import main_content
from collodb.sources.decoding import decode
from collodb.sources.limits import Unreadable
from collodb.sources.markup import BLOCKS, FOOTNOTE_MARK, plain_field

_BLOCK, _INLINE, _SKIP, _NOTE = "block", "inline", "skip", "note"


def _roles(**names: str) -> dict[str, str]:
    return {name: role for role, listed in names.items() for name in listed.split()}


_HTML = _roles(
    block=" ".join(BLOCKS),
    skip="iframe noembed noframes noscript rp rt script style svg template",
)
_XML = _roles(
    block="ab cell div head item l lg li list p para row s sp speaker table td th title tr u",
    inline="""a abbr add b bold br c cb choice corr em emph emphasis expan foreign g hi i italic lb
        milestone orig pb pc persName placeName orgName reg rs seg sic span strong sub sup supplied
        unclear w""",
    skip="binaryObject del fw gap index rdg rt script style teiHeader",
    note="note footnote fn figure",
)
_RUNNING = frozenset({"ab", "l", "p", "para", "s", "u"})
"""Elements in which even an element with no text beside it is part of a sentence."""
_CORRECTED = ("abbr", "orig", "sic")
_MAY_BE_MARKS = frozenset({"sup", "a", "ref", "xref", "hi", "span"})
_MARK_PARTS = 30
"""No mark has this many elements, and looking through more would take quadratic time."""
_RAISED = re.compile(r"noteref|footnote|noteAnchor|\bfn\b|\bsup(er(script)?)?\b|bibr")
_DECLARATION = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.I
)
_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
"""Leaves single spaces alone: a match for each would take many times the text's memory."""
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+ ?[:=]).*?\n\1[ \t]*(\n|\Z)", re.S)
_MARKDOWN_NOTE = re.compile(r"^\[\^[\w-]+\]: *|\[\^[\w-]+\]", re.MULTILINE)
_REJOIN, _WRAP = "\0", "\uffff"
"""Mark a line break inside a word, and one that only wraps a line. Neither is a character."""
_WRAPS = re.compile(f" ?{_WRAP}[ {_WRAP}]*+")
_UNSPACED_END = re.compile("[^\\W\\d][-\u00ad¬]|.?[\u0e00-\u0eff\u3000-\u9fff]")


def page_source(content: bytes, options: ReadOptions) -> str:
    """Decode a page as it declares. A page saved again as UTF-8 keeps its old declaration."""
    declared = _DECLARATION.search(re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", content[: 1 << 16]))
    encoding = declared and webencodings.lookup(declared[1].decode())
    if options.encoding or not encoding or encoding.name.startswith(("utf-", "repl", "x-user")):
        return decode(content, options)
    if not content.isascii():
        with suppress(Unreadable):
            return decode(content, options)
    return decode(content, replace(options, encoding=encoding.codec_info.name))


def html_text(text: str, kind: Literal["page", "chapter", "fragment"]) -> str:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, no_network=True
    )
    # The parser drops what follows these tags, while browsers show it.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", text).encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise Unreadable(
            f"its HTML cannot be read ({_cause(error.message)}). Repair it.", error.line
        )
    if root is None:
        return ""
    if kind == "chapter":  # Each repeats the title of the book.
        etree.strip_elements(root, "title", "nav", with_tail=False)
    return _text(main_content(root) if kind == "page" else root, _html_role)


def parse_xml(content: bytes | str) -> Any:
    """Bytes are decoded as they declare."""
    try:
        parser = etree.XMLParser(
            encoding="utf-8" if isinstance(content, str) else None,
            huge_tree=True,
            remove_comments=True,
            remove_pis=True,
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
        )
        stored = content.encode() if isinstance(content, str) else content
        return etree.fromstring(stored.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        cause = _cause(error.msg)
        remedy = "Repair it."
        if "ntity" in cause:
            remedy = "External entities are never fetched: write out their text."
        elif "ncoding" in cause:
            remedy = "Name its encoding with --encoding, such as cp1252."
        raise Unreadable(f"its XML cannot be read ({cause}). {remedy}", error.lineno or 0) from None


def xml_text(content: bytes | str) -> str:
    root = parse_xml(content)
    if local_name(root) in ("rss", "feed", "RDF"):  # Their entries hold HTML as text.
        return re.sub(r"\n\n\s+", "\n\n", plain_field(_text(root, _xml_role(root)))).strip()
    if local_name(root) != "html":
        return _text(root, _xml_role(root))
    for element in root.iter(etree.Element):
        element.tag = local_name(element)
    return _text(main_content(root), _html_role)


def markdown_text(text: str) -> str:
    text = _MARKDOWN_NOTE.sub("", _FRONT_MATTER.sub("", text))
    return html_text(_markdown().render(text), "fragment")


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"html": True})


def _cause(message: str) -> str:
    """The parser's message, without the position and the advice meant for programmers."""
    return re.split(r",? (?:use|see|try) (?:XML_|xml)|, line \d", message)[0].strip()


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _html_role(element: Any, name: str) -> str:
    return _SKIP if _is_mark(element, name) else _HTML.get(name, _INLINE)


def _is_mark(element: Any, name: str) -> bool:
    """Whether an element is the mark of a footnote, or the number of a printed page."""
    if name not in _MAY_BE_MARKS or len(list(islice(element.iter(), _MARK_PARTS))) == _MARK_PARTS:
        return False
    kinds = " ".join(value for key, value in element.items() if key not in ("href", "title"))
    if "pagebreak" in kinds or "pagenum" in kinds:
        return len("".join(element.itertext())) < 20
    is_raised = name == "sup" or _RAISED.search(kinds)
    if not (is_raised or element.get("href", element.get("target", "")).startswith("#")):
        return False
    text = "".join(element.itertext())
    if not FOOTNOTE_MARK.fullmatch(text):
        return text in ("#", "↩", "↩\ufe0e")  # The links that go with headings and notes.
    # A plain link, as in "see section 3", has a space before it.
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail or "."
    return bool(is_raised or "[" in text or (before and not before[-1].isspace()))


def _xml_role(root: Any) -> Callable[[Any, str], str]:
    # Any vocabulary marks up running text the same way: by elements with text beside them.
    running = _RUNNING | ({"head", "item", "cell"} if "tei" in root.tag.lower() else set())
    mixed: set[Any] = set()
    for parent in root.iter():
        name = local_name(parent)
        is_phrase = parent.getparent() in mixed and _XML.get(name, _INLINE) == _INLINE
        texts = (parent.text, *(child.tail for child in parent))
        if len(parent) and (name in running or is_phrase or any(t and t.strip() for t in texts)):
            mixed.add(parent)

    def role(element: Any, name: str) -> str:
        parent = element.getparent()
        if parent is None:
            return _BLOCK
        if _is_mark(element, name) or (name in _CORRECTED and local_name(parent) == "choice"):
            return _SKIP
        if parent in mixed and name in ("title", "u"):
            return _INLINE
        found = _XML.get(name, _INLINE if parent in mixed else _BLOCK)
        return _BLOCK if name in ("note", "index") and parent not in mixed else found

    return role


def _text(root: Any, role_of: Callable[[Any, str], str]) -> str:
    """A note inside a paragraph comes after it, so that the sentence round it stays whole."""
    blocks: list[list[str]] = [[]]
    current = blocks[0]
    interrupted: list[list[str]] = []
    preformatted = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = local_name(element)
        role = role_of(element, name)
        if role == _NOTE and event == "end":
            current = interrupted.pop()
        elif role == _NOTE or (role == _BLOCK and current):
            interrupted += [current] if role == _NOTE else []
            blocks.append(current := [])
        if name == "pre":
            preformatted += 1 if event == "start" else -1
        if event == "end":
            text = None if element is root else element.tail
        elif role == _SKIP:
            walk.skip_subtree()
            continue
        else:
            text = element.text
            if element.get("break") == "no":
                current.append(_REJOIN)
            elif name in ("br", "lb"):
                current.append("\n" if name == "br" else _WRAP)
            elif name in ("w", "img"):
                current.append(" ")
        if text:
            current.append(text if preformatted else _SPACE.sub(_one_space, text))
    return "\n\n".join(filter(None, map(_tidy, blocks)))


def _one_space(run: re.Match[str]) -> str:
    return _WRAP if "\n" in run[0] else " "


def _unwrapped(wrap: re.Match[str]) -> str:
    """After a hyphen, or in a script without spaces, the tokeniser joins the lines."""
    before = wrap.string[max(wrap.start() - 2, 0) : wrap.start()]
    return "\n" if _UNSPACED_END.fullmatch(before) else " "


def _tidy(pieces: list[str]) -> str:
    text = re.sub("  +", " ", "".join(pieces))
    if _REJOIN in text:
        text = re.sub(
            f"[-\u00ad¬]?(?<![ {_WRAP}])[ {_WRAP}]*+{_REJOIN}[ {_WRAP}{_REJOIN}]*+", "", text
        )
    if "\n" in text:
        text = re.sub(f"(?<![ {_WRAP}])[ {_WRAP}]++\n", "\n", text)
        text = re.sub(f"\n[ {_WRAP}]++", "\n", text)
    return _WRAPS.sub(_unwrapped, text).replace(_REJOIN, "").strip()
