"""The text of PDF and Word files, and the check that Office's zip archives share."""

import io

from collodb.errors import require
from collodb.sources.archives import damaged, open_package
from collodb.sources.limits import Unreadable
from collodb.sources.values import plain

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def pdf_text(content: bytes) -> str:
    pdfium = require("pypdfium2", "documents")
    try:
        with pdfium.PdfDocument(content) as pdf:
            text = "\n\n".join(page.get_textpage().get_text_range() for page in pdf)
    except pdfium.PdfiumError as error:
        raise damaged("PDF", error) from error
    if not text.strip():
        raise Unreadable("it has no text layer, as with a scan. Run OCR on it first.")
    # PDFium marks the hyphen of a word that it has rejoined across lines.
    return plain(text.replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", ""))


def docx_text(content: bytes) -> str:
    docx = require("docx", "documents")
    with open_package(content, "docx"):
        pass
    try:
        body = docx.Document(io.BytesIO(content)).element.body
    except Exception as error:  # The library passes on whatever zip, zlib and XML raise.
        raise damaged("docx", error) from error
    # A text box is stored twice, and moved text at both its places.
    for copy in list(body.iter(_FALLBACK, f"{_WORD}moveFrom")):
        copy.clear()
    paragraphs = (
        "".join(
            run.text
            for run in paragraph.iter(f"{_WORD}r")
            if next(run.iterancestors(f"{_WORD}p")) is paragraph
        )
        for paragraph in body.iter(f"{_WORD}p")
    )
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
