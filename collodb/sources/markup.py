"""HTML tags and entities that were left in a field of a row."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html label legend
    li main menu nav ol option p pre section select summary table tbody td textarea tfoot th thead
    title tr ul""".split()  # noqa: SIM905
)
_INLINE = frozenset(
    """a abbr acronym audio b bdi bdo big br cite code col colgroup del dfn em embed font i iframe
    img input ins kbd link mark meta nobr noscript picture q ruby s samp small source span strike
    strong sub sup time tt u var video wbr""".split()  # noqa: SIM905
)
FOOTNOTE_MARK = re.compile(
    r"[\s\[(]*+(?:(?:note )?\d{1,3}|[*†‡§¶])[\s\d*†‡§¶\[\](),–-]*+|\[[\w ]{1,25}\]"
    r"|[a-df-np-q](?:,[a-z])*+|i[iv]i?|vi+"
)
"""What a raised footnote mark looks like: 1, [12], 3,4, b or a dagger, but not an ordinal's end."""
_FLAGS = "allowfullscreen|async|checked|controls|defer|disabled|hidden|itemscope|nowrap|selected"
_PAIR = r"""[\w:.-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++)"""
_MARKUP = re.compile(
    rf"""
    <(?:
        (?P<hidden>script|style)\b[^<>]*+>(?:(?!</?(?P=hidden)\b).)*+</(?P=hidden)\s*>
        | sup\b[^<>]*+>(?P<raised>(?:[^<]{{1,12}}+|</?(?:a|span)\b[^<>]*+>){{1,12}}+)</sup>
        | /?(?P<name>[a-z][\w:-]*+)(?P<attributes>(?:
            (?=\s[^<>]*?=["'])(?:\s*+(?:{_PAIR}|[\w:-]++)){{1,64}}+  # a quoted value tells a tag
            | (?:\s++(?:{_PAIR}|{_FLAGS}|data-[\w-]++)){{0,64}}+
        )\s*+/?\ ?)>
        | (?:a|img|div|span)\s++(?:href|src|class|style)=[^<>]*+\Z          # cut off in a tag
        | !--(?:(?!<!--|-->).)*+--> | !\[CDATA\[ | (?:!doctype\s|\?xml[\s:]|!\[(?:end)?if)[^<>]*+>
    )
    | &(?:
        (?P<escaped>lt;/?[a-z](?:(?!&[lg]t;)[^<>]){{0,500}}+&gt;)
        | (?:amp;)*(?P<entity>\#\d{{1,7}};|\#x[0-9a-f]{{1,6}};|[a-z][a-z0-9]{{1,31}};
            |(?-i:amp|nbsp|quot)\b(?!=))
    )
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_CLOSING = re.compile(r"</([\w:-]++)>")
_ESCAPED_CLOSING = re.compile(r"&lt;(?:/\w++|br ?/)&gt;")


def markup_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each tag, comment, script and entity, and the text it stands for."""
    if "<" not in text and "&" not in text:
        return
    closed = set(_CLOSING.findall(text))
    # Feeds escape whole pages, but among real tags an escaped one is talked about.
    is_escaped = not closed and _ESCAPED_CLOSING.search(text)
    for match in _MARKUP.finditer(text):
        if match["escaped"]:
            tag = "<" + plain_field(match[0][4:])
            yield *match.span(), plain_field(tag) if is_escaped else tag
        elif (meaning := _meaning(match, closed)) is not None:
            yield *match.span(), meaning


def plain_field(text: str) -> str:
    """The text without its markup. `x < y`, `List<int>` and `R&D` are no markup."""
    if "<" not in text and "&" not in text:
        return text
    pieces: list[str] = []
    position = 0
    for start, end, meaning in markup_spans(text):
        pieces += text[position:start], meaning
        position = end
    return "".join([*pieces, text[position:]])


def _meaning(match: re.Match[str], closed: set[str]) -> str | None:
    if entity := match["entity"]:
        if entity[0] == "#":
            return unescape("&" + entity)
        # In `R&amp;D;` only the ampersand is an entity.
        return html5.get(entity, "&" + entity if len(match[0]) > len(entity) + 1 else None)
    if raised := match["raised"]:
        raised = plain_field(raised)
        return "" if FOOTNOTE_MARK.fullmatch(raised) else raised
    if not match["name"]:
        return "\n\n" if match["hidden"] else ""
    name = match["name"].lower()
    if name in BLOCKS:
        return "\n\n"
    if name in _INLINE:
        return "\n" if name == "br" else " " if name == "img" else ""
    # Any other name is a tag only if it is written as no placeholder or type parameter would be.
    return " " if match["name"] in closed or match["attributes"].strip() else None
