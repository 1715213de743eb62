"""The text of HTML, XML and Markdown, with a blank line between blocks."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from lxml import etree

from collodb.sources.limits import Unreadable

_BLOCK, _INLINE, _SKIP = "block", "inline", "skip"


def _roles(**names: str) -> dict[str, str]:
    return {name: role for role, listed in names.items() for name in listed.split()}


_HTML = _roles(
    block="""address article aside blockquote body button caption center dd details dialog div dl
        dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr label legend
        li main menu nav ol option p pre section summary table td textarea th title tr ul""",
    skip="iframe noembed noframes noscript rp rt script style svg template",
)
_XML = _roles(
    block="ab cell div head item l lg li list note p para row sp speaker table td th title tr",
    inline="""a abbr add b bold br c cb choice corr em emph emphasis expan foreign g hi i italic lb
        milestone orig pb pc persName placeName orgName reg rs seg sic span strong sub sup supplied
        unclear w""",
    skip="binaryObject del fw rdg script style teiHeader",
)
_CORRECTED = ("abbr", "orig", "sic")
_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
"""Leaves single spaces alone: a match for each would take many times the text's memory."""
_LINE_BREAK = re.compile(r" ?\n ?")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+ ?[:=]).*?\n\1[ \t]*(\n|\Z)", re.S)
_REJOIN = "\0"
"""Marks a line break inside a word. Neither parser lets this character through."""


def html_text(text: str) -> str:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, no_network=True
    )
    # The parser drops what follows these tags, while browsers show it.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", text).encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise Unreadable(
            f"its HTML cannot be read ({_cause(error.message)}). Repair it.", error.line
        )
    return "" if root is None else _text(root, lambda _, name: _HTML.get(name, _INLINE))


def xml_text(content: bytes, encoding: str | None) -> str:
    try:
        parser = etree.XMLParser(
            encoding="utf-8" if encoding else None,
            huge_tree=True,
            remove_comments=True,
            remove_pis=True,
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
        )
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        cause = _cause(error.msg)
        remedy = "Repair it."
        if "ntity" in cause:
            remedy = "External entities are never fetched: write out their text."
        elif "ncoding" in cause:
            remedy = "Name its encoding with --encoding, such as cp1252."
        raise Unreadable(f"its XML cannot be read ({cause}). {remedy}", error.lineno or 0) from None
    if _name(root) == "html":
        return _text(root, lambda _, name: _HTML.get(name, _INLINE))
    return _text(root, _xml_role(root))


def markdown_text(text: str) -> str:
    return html_text(_markdown().render(_FRONT_MATTER.sub("", text)))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"html": True})


def _cause(message: str) -> str:
    """The parser's message, without the position and the advice meant for programmers."""
    return re.split(r",? (?:use|see|try) (?:XML_|xml)|, line \d", message)[0].strip()


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _xml_role(root: Any) -> Callable[[Any, str], str]:
    # Any vocabulary marks up running text the same way: by elements with text beside them.
    mixed = {
        parent
        for parent in root.iter()
        if len(parent)
        and any(text and text.strip() for text in (parent.text, *(child.tail for child in parent)))
    }

    def role(element: Any, name: str) -> str:
        parent = element.getparent()
        if name in _CORRECTED and parent is not None and _name(parent) == "choice":
            return _SKIP
        if parent in mixed and name == "title":
            return _INLINE
        return _XML.get(name, _INLINE if parent in mixed else _BLOCK)

    return role


def _text(root: Any, role_of: Callable[[Any, str], str]) -> str:
    blocks: list[list[str]] = [[]]
    preformatted = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = _name(element)
        role = role_of(element, name)
        if role == _BLOCK and blocks[-1]:
            blocks.append([])
        if name == "pre":
            preformatted += 1 if event == "start" else -1
        if event == "end":
            text = element.tail
        elif role == _SKIP:
            walk.skip_subtree()
            continue
        else:
            text = element.text
            if element.get("break") == "no":
                blocks[-1].append(_REJOIN)
            elif name in ("br", "lb"):
                blocks[-1].append("\n" if name == "br" else " ")
            elif name in ("w", "img"):
                blocks[-1].append(" ")
        if text:
            blocks[-1].append(text if preformatted else _SPACE.sub(" ", text))
    return "\n\n".join(filter(None, map(_tidy, blocks)))


def _tidy(pieces: list[str]) -> str:
    text = re.sub("  +", " ", "".join(pieces))
    if _REJOIN in text:
        text = re.sub(f"-? ?{_REJOIN} ?", "", text)
    return (_LINE_BREAK.sub("\n", text) if "\n" in text else text).strip()
