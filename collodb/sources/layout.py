"""From the lines of printed pages to paragraphs, without running headers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from collodb.sources.markup import FOOTNOTE_MARK

_MARGIN = 0.2
"""The share of a page, at its top and at its foot, in which headers and footers stand."""
_MARGIN_LINES = 6
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMBER = re.compile(rf"\d+|\b{_ROMAN}\b|[\W_]+")
_PAGE_NUMBER = re.compile(rf"\W*(?:page )?(?:\d{{1,4}}|{_ROMAN})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_SENTENCE_END = re.compile(r"[.!?:。！？؟।][\"'’”»)\]]*\Z")
_BULLET = re.compile(r"[•◦▪■●\uf0b7]")


class Line(NamedTuple):
    """A printed line. Lengths are in points, along and across its direction of writing."""

    text: str
    size: float
    left: float
    right: float
    baseline: float
    height: float
    """How far up its page it is, from 0 to 1."""
    angle: int = 0


Page = list[Line]


def running_text(pages: list[Page]) -> str:
    pages = [_mended(page) for page in pages]
    leading = _leading(pages)
    pages = _without_furniture(pages, leading)
    sizes = Counter[float]()
    for line in chain(*pages):
        sizes[round(line.size, 1)] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    paragraphs: list[list[Line]] = []
    unfinished: list[Line] = []
    for page in pages:
        for paragraph, is_cut in _paragraphs(page, leading):
            # A sentence goes on in the next column or page, past any footnotes in smaller type.
            if unfinished and _runs_on(unfinished[-1], paragraph[0]):
                unfinished += paragraph
                paragraph = unfinished
            else:
                paragraphs.append(paragraph)
            if paragraph[-1].size > 0.95 * usual:
                unfinished = paragraph if is_cut else []
    return "\n\n".join("\n".join(line.text for line in lines) for lines in paragraphs)


def _mended(page: Page) -> Page:
    """Join the parts of lines that a raised character or a drop cap has broken."""
    lines = page[:1]
    for line in page[1:]:
        last = lines[-1]
        rise, gap = (
            (line.baseline - last.baseline) / last.size,
            (line.left - last.right) / last.size,
        )
        if line.angle != last.angle or not -1 < gap < 2:
            lines.append(line)
        elif len(last.text) == 1 and last.text.isupper() and last.size > 1.8 * line.size:
            lines[-1] = line._replace(text=last.text + line.text)
        elif 0.15 < rise < 1 and line.size < 0.9 * last.size and FOOTNOTE_MARK.fullmatch(line.text):
            lines[-1] = last._replace(right=line.right)
        elif abs(rise) < 0.6:
            space = " " * line.text[0].isalnum()
            lines[-1] = last._replace(text=last.text + space + line.text, right=line.right)
        else:
            lines.append(line)
    return lines


def _leading(pages: list[Page]) -> float:
    """The usual distance between two lines, for type of size 1."""
    steps = sorted(
        step
        for page in pages
        for above, below in pairwise(page)
        if _same_type(above, below) and 0.8 < (step := _step(above, below)) < 2.8
    )
    return steps[len(steps) // 3] if steps else 1.2


def _step(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / max(above.size, below.size)


def _same_type(one: Line, other: Line) -> bool:
    return one.angle == other.angle and abs(one.size - other.size) < 0.12 * one.size


def _without_furniture(pages: list[Page], leading: float) -> list[Page]:
    """Drop the lines in the margins that other pages have too, but for their numbers."""
    margins = [set(_margin_lines(page, leading)) for page in pages]
    repeats = Counter(key for lines in margins for key in {_wording(line) for line in lines})
    del repeats[False, ""], repeats[True, ""]
    needed = 2 if len(pages) < 8 else 3
    slots: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in chain(*margins):
        slots[line.angle, round(line.baseline)].append(line)
    furniture: set[Line] = set()
    crowds = Counter((line.angle, round(line.baseline)) for line in chain(*pages))
    for slot, lines in slots.items():
        numbers = [line for line in lines if _PAGE_NUMBER.fullmatch(line.text)]
        repeated = [line for line in lines if repeats[_wording(line)] >= needed]
        furniture.update(numbers)
        # Text may repeat too, but at a height where most pages have something else.
        if 2 * len(repeated) > crowds[slot]:
            # The header of a short chapter is not repeated, but stands where the others do.
            furniture.update(lines if len(repeated) >= 3 else repeated)
    kept = [
        [line for line in page if line not in margin or line not in furniture]
        for page, margin in zip(pages, margins, strict=True)
    ]
    return kept if any(kept) else pages


def _wording(line: Line) -> tuple[bool, str]:
    return line.height > 0.5, _NUMBER.sub("", line.text.lower())


def _margin_lines(page: Page, leading: float) -> Iterator[Line]:
    """The lines at a page's edges that a space sets off from the rest, and those set sideways."""
    angles = Counter(line.angle for line in page)
    upright = max(angles, key=lambda angle: (angles[angle], angle == 0), default=0)
    yield from (line for line in page if line.angle != upright)
    lines = sorted((line for line in page if line.angle == upright), key=lambda line: line.height)
    for inwards, edge in ((lines, 0), (lines[::-1], 1)):
        for count, (outer, inner) in enumerate(pairwise(inwards[: _MARGIN_LINES + 1]), 1):
            if abs(outer.height - edge) > _MARGIN:
                break
            if abs(outer.baseline - inner.baseline) > 1.25 * leading * outer.size:
                yield from inwards[:count]


def _paragraphs(page: Page, leading: float) -> Iterator[tuple[list[Line], bool]]:
    """Each paragraph, and whether its last line is full and ends no sentence."""
    start = 0
    for place, line in enumerate(page):
        below = page[place + 1] if place + 1 < len(page) else None
        near = (other for other in page[max(place - 4, 0) : place + 5] if _same_type(line, other))
        column = [other for other in near if abs(other.left - line.left) < 4 * line.size]
        width = max((other.right for other in column), default=line.right) - line.left
        slack = width - (line.right - line.left)
        if below is None or not _follows(line, below, leading, slack):
            is_full = slack < 0.2 * width and width > 12 * line.size
            is_cut = line.text.endswith("-") or (is_full and not _SENTENCE_END.search(line.text))
            yield page[start : place + 1], is_cut
            start = place + 1


def _follows(line: Line, below: Line, leading: float, slack: float) -> bool:
    """Whether the next line is of the same paragraph. `slack` is the room left on this one."""
    has_ended = _SENTENCE_END.search(line.text)
    # A passage may be set wider than the rest.
    widest = leading * (1.7 if below.text[0].islower() and not has_ended else 1.2)
    if not (_same_type(line, below) and 0.6 < _step(line, below) < widest):
        return False
    if _BULLET.match(below.text) or line.text.endswith("-"):
        return line.text.endswith("-")
    if has_ended and below.left > line.left + 0.6 * line.size and below.text[0].isupper():
        return False
    if below.text[0].islower() and not has_ended:
        return slack < line.right - line.left
    word = len(below.text.partition(" ")[0]) if " " in below.text or below.text.isascii() else 2
    return slack < (word + 3) * max((below.right - below.left) / len(below.text), line.size / 2)


def _runs_on(last: Line, first: Line) -> bool:
    if not _same_type(last, first) or _BULLET.match(first.text):
        return False
    # Further down the same column, only a small letter shows that the sentence goes on.
    return first.text[0].islower() or first.height > last.height + 0.1
