"""The lines of a PDF, with their places on the page."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from typing import Any

from collodb.errors import require
from collodb.sources import limits
from collodb.sources.archives import damaged
from collodb.sources.layout import Line, running_text
from collodb.sources.limits import Unreadable

pdfium = require("pypdfium2", "documents")

_PDFIUM = threading.Lock()
"""PDFium crashes if two threads call it, even for different files."""
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*+[\x02\ufffe]?")
"""PDFium writes one of these two characters for a hyphen and the line break after it."""
_MARK = re.compile(r"(?:\d{1,3}(?:[,–-]\d{1,3})*+|[*†‡§])")
_LETTERS = re.compile(r"[A-Za-zÀ-ԯ]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def pdf_text(content: bytes) -> str:
    pages, size = [], 0
    try:
        with _PDFIUM, pdfium.PdfDocument(content) as pdf:
            for page in pdf:
                pages.append(list(_Page(page).lines()))
                page.close()
                size += sum(len(line.text) for line in pages[-1])
                limits.check_size(size)
    except pdfium.PdfiumError as error:
        raise damaged("PDF", error) from error
    if not size:
        raise Unreadable("it has no text layer, as with a scan. Run OCR on it first.")
    # Characters beyond the basic plane come as two halves.
    return running_text(pages).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Page:
    def __init__(self, page: Any) -> None:
        self.box = page.get_bbox()
        self.characters = page.get_textpage()
        self.handle = self.characters.raw
        # The page's text as one string leaves characters out, and so loses their places.
        codes = (
            pdfium.raw.FPDFText_GetUnicode(self.handle, i)
            for i in range(self.characters.count_chars())
        )
        text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        self.text = _LINE.sub(self._closed_up, text)

    def _closed_up(self, line: re.Match[str]) -> str:
        """PDFium puts spaces between the letters of a spaced heading or a program listing."""
        words = _LETTERS.findall(line[0])
        if sum(len(word) == 1 for word in words) < max(4, len(words) / 2):
            return line[0]

        def space(match: re.Match[str]) -> str:
            at = line.start() + match.start()
            left, right = (self.characters.get_charbox(i, loose=True) for i in (at - 1, at + 1))
            is_added = pdfium.raw.FPDFText_IsGenerated(self.handle, at) == 1
            is_narrow = 0 < right[0] - left[2] < 0.45 * self._font(at - 1)[0]
            return "\0" if is_added and is_narrow else " "

        return re.sub(r"(?<=\w) (?=\w)", space, line[0])

    def lines(self) -> Iterator[Line]:
        for match in _LINE.finditer(self.text):
            start = match.start()
            end = start + len(match[0].rstrip())
            letters = [i for i in range(start, end) if self.text[i].isalpha()] or [start]
            # Small capitals and marks are smaller than the line's type, and a drop cap is larger.
            letters = letters[1:] or letters
            samples = {letters[(len(letters) - 1) * part // 4] for part in range(5)}
            size, angle, middle = max((*self._font(i), i) for i in samples)
            baseline = self._origin(middle, angle)[1]
            text = self._without_marks(start, end, size, angle, baseline)
            text = _CONTROL.sub("", text.replace("\x02", "-").replace("\ufffe", "-")).strip()
            left, right = self._origin(start, angle)[0], self._origin(end - 1, angle)[0] + size / 2
            x0, y0, x1, y1 = self.box
            low, high = sorted((_turned(x0, y0, angle)[1], _turned(x1, y1, angle)[1]))
            height = (baseline - low) / ((high - low) or 1)
            if text and math.isfinite(size + left + right + height):
                yield Line(text, size, left, right, baseline, height, round(math.degrees(angle)))

    def _font(self, index: int) -> tuple[float, float]:
        """The size as printed, and the direction of writing."""
        matrix = pdfium.raw.FS_MATRIX()
        pdfium.raw.FPDFText_GetMatrix(self.handle, index, matrix)
        size = pdfium.raw.FPDFText_GetFontSize(self.handle, index) * math.hypot(matrix.c, matrix.d)
        return abs(size) or 1.0, math.atan2(matrix.b, matrix.a)

    def _origin(self, index: int, angle: float) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        return _turned(x.value, y.value, angle)

    def _without_marks(
        self, start: int, end: int, size: float, angle: float, baseline: float
    ) -> str:
        """Footnote marks are small and raised. One may be glued to a number, as in a year."""
        pieces = []
        for match in _MARK.finditer(self.text, start, end):
            first = match.end()
            while first > match.start() and self._is_raised(first - 1, size, angle, baseline):
                first -= 1
            if first < match.end():
                pieces.append(self.text[start:first])
                start = match.end()
        return "".join([*pieces, self.text[start:end]]).replace("  ", " ")

    def _is_raised(self, index: int, size: float, angle: float, baseline: float) -> bool:
        rise = self._origin(index, angle)[1] - baseline
        return 0.15 * size < rise < size and self._font(index)[0] < 0.9 * size


def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    """A point as seen when the page is turned so that the writing is level."""
    cos, sin = math.cos(angle), math.sin(angle)
    return x * cos + y * sin, y * cos - x * sin
