"""Taking the menus, banners and footers out of a web page.

What the page itself marks as chrome goes, and so do runs of bare links. Nothing goes for being
short, as a list or a table of the page's own would go with it.
"""

import re
from typing import Any, NamedTuple

from collodb.sources.markup import BLOCKS

_TAGS = frozenset({"nav", "menu", "dialog", "button", "select", "search", "footer", "textarea"})
_OUTER_TAGS = frozenset({"header", "aside"})
"""Chrome, unless they belong to an article or a section."""
_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog"}
    | {"menu", "menubar", "toolbar", "button", "tablist", "tooltip"}
)
_UNSEEN = re.compile(
    r"skip-?(link|to)|sr-only|visually-?hidden|screen-reader-text|noprint|editsection|headerlink"
)
_SURE = re.compile(
    rf"""\b(
        (site|page|global|main|nav)?(footer|navbar|navigation) | (top|side|main|sub)?nav | navheader
        | navbox | breadcrumbs? | side-?bar | masthead | site-?header | pagination | colophon
        | cookies?-?(banner|bar|box|consent|law|message|notice|notification|popup) | ^cookies?$
        | consent-(banner|manager) | onetrust | gdpr-(banner|notice) | newsletter-(form|signup|box)
        | ^newsletter$ | ^ads?$ | advert(isement)?s? | ad-(banner|slot|container) | ^copyright$
        | {_UNSEEN.pattern} | ^foot$ | ^skip$
        | sharedaddy | share-(buttons?|bar|links|tools) | comment-respond
    )\b""",
    re.VERBOSE,
)
_LIKELY = re.compile(
    r"\b(menu|header|banner|share|sharing|social|related|toc|pager|tags|widget|promo|subscribe)\b"
)
"""Names that content has too, so they count only on an element with many links."""
_STATE = re.compile(r"(has|with|without|no|is|tag|category|layout|page-template)-|.*-(with|has)-")
"""A class that says something about an element, and not what it is."""
_HIDING = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_GROUPS = frozenset({"div", "p", "ul", "ol", "dl", "table", "td", "center", "section", "aside"})
_NOTICE = re.compile(r"^\W*(copyright\W*(©|\(c\)|\d{4})|© ?\w)|all rights reserved", re.I)
_CONSENT = re.compile(r"\b(we|website|site) uses? cookies\b", re.IGNORECASE)
_NOTICE_LETTERS = 250
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NOT_LETTERS = re.compile(r"[\W_]+")


class _Size(NamedTuple):
    letters: int
    linked: int
    """The letters that are inside links."""
    links: int

    @property
    def prose(self) -> int:
        return self.letters - self.linked


def main_content(root: Any) -> Any:
    """The element that holds a page's own text, with the chrome inside it emptied."""
    sizes = _sizes(root)
    mains = root.xpath("//main | //*[@role='main']")
    main = max(mains, key=lambda element: sizes[element].prose, default=root)
    if not sizes[main].prose:
        main = root
    if next(root.iter(*_HEADINGS), None) is not None:
        for title in root.xpath("head/title"):  # It repeats the heading, and the name of the site.
            _empty(title)
    waiting = [(child, main is not root) for child in main]
    while waiting:
        element, is_inside = waiting.pop()
        if _is_chrome(element, is_inside, sizes[element], sizes[main]):
            _empty(element)
        else:
            is_inside = is_inside or element.tag in ("article", "section")
            waiting += ((child, is_inside) for child in element)
    return main


def _sizes(root: Any) -> dict[Any, _Size]:
    sizes: dict[Any, _Size] = {}
    for element in reversed(list(root.iter())):
        own = "".join(filter(None, (element.text, *(child.tail for child in element))))
        inner = [sizes[child] for child in element]
        letters, linked, links = map(sum, zip((0, 0, 0), *inner, strict=True))
        letters += len(_NOT_LETTERS.sub("", own))
        if element.tag in ("script", "style", "svg", "noscript", "template", "head"):
            letters = linked = links = 0
        elif element.tag == "a" and element.get("href") is not None:
            linked, links = letters, links + 1
        sizes[element] = _Size(letters, linked, links)
    return sizes


def _is_chrome(element: Any, is_inside: bool, size: _Size, whole: _Size) -> bool:
    tag = element.tag
    if tag in ("body", "main", "article") or element.getparent().tag in ("blockquote", "figure"):
        return False
    if tag in _TAGS or element.get("role") in _ROLES or (tag in _OUTER_TAGS and not is_inside):
        # An unclosed tag takes in the rest of the page.
        return size.prose < whole.prose or not size.prose
    if tag in _GROUPS and size.links >= 3 and size.linked >= 0.85 * size.letters:
        return True
    if size.prose > 0.8 * whole.prose:
        return False
    if tag in _GROUPS and not is_inside and _is_unmarked_chrome(element, size):
        return True
    if tag == "form" and size.letters < _NOTICE_LETTERS:
        return True
    if not element.attrib:
        return False
    if element.get("aria-modal") == "true":
        return True
    if element.get("hidden") in ("", "hidden") or _HIDING.search(element.get("style", "")):
        return True
    names = _names(element)
    if tag not in BLOCKS and f"{element.getparent().text or ''}{element.tail or ''}".strip():
        return any(map(_UNSEEN.search, names))  # Anything else is part of the sentence round it.
    if "header" in names and element.get("id") and not is_inside:  # Before HTML had <header>.
        return element.find(".//h1") is None
    if any(map(_SURE.search, names)):
        return 2 * size.prose < whole.prose or element.find(".//h1") is None
    return size.linked > 0.4 * size.letters and any(map(_LIKELY.search, names))


def _is_unmarked_chrome(element: Any, size: _Size) -> bool:
    """Two bare links, or a notice of copyright or cookies that is a block by itself."""
    if size.links > 1 and not size.prose:
        return True
    if not 0 < size.letters < _NOTICE_LETTERS or any(map(_holds_block, element)):
        return False
    text = "".join(element.itertext())
    asks = size.links or element.find(".//button") is not None
    return bool(_NOTICE.search(text) or (asks and _CONSENT.search(text)))


def _holds_block(element: Any) -> bool:
    return next(element.iter(*_GROUPS, *_HEADINGS), None) is not None


def _names(element: Any) -> list[str]:
    """The classes and the id, as lower-case words between hyphens."""
    written = element.get("class", "").split()
    # The id of a heading or its section is made from the heading's words.
    is_titled = element.tag == "section" or "section" in written or element.tag in _HEADINGS
    is_titled = is_titled or (len(element) > 1 and _is_title(element[0], element.get("id", "")))
    if not is_titled and element.tag not in ("a", "span", "dt"):
        written += element.get("id", "").split()
    names = (re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", name).lower() for name in written)
    return [name for name in names if not _STATE.match(name)]


def _is_title(heading: Any, name: str) -> bool:
    words = _NOT_LETTERS.sub("", heading.text or "") if heading.tag in _HEADINGS else ""
    return "-" in name and words.lower() == _NOT_LETTERS.sub("", name).lower()


def _empty(element: Any) -> None:
    """A page's own heading often stands in its header. The name of the site is a link."""
    titles = element.xpath(".//h1[not(.//a or ancestor::a)]") if element.tag == "header" else []
    element.clear(keep_tail=True)
    for title in titles:
        title.tail = None
        element.append(title)
