"""The text of an EPUB book, in reading order."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from collodb.sources import limits
from collodb.sources.archives import open_package, read_part
from collodb.sources.batch import ReadOptions
from collodb.sources.limits import Unreadable
from collodb.sources.trees import html_text, page_source, parse_xml


def epub_text(content: bytes) -> str:
    texts, size = [], 0
    with open_package(content, "EPUB") as book:
        chapters = _chapters(book)
        if _encrypted(book).intersection(chapters):
            raise Unreadable("it is locked by DRM. Use a copy without it.")
        for name in chapters:
            texts.append(html_text(page_source(read_part(book, name), ReadOptions()), "chapter"))
            size += len(texts[-1])
            limits.check_size(size)
    return "\n\n".join(filter(None, texts))


def _chapters(book: ZipFile) -> list[str]:
    found = parse_xml(read_part(book, "META-INF/container.xml")).find(".//{*}rootfile")
    path = "" if found is None else found.get("full-path", "")
    package = parse_xml(read_part(book, path))
    pages = {
        item.get("id"): posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    order = dict.fromkeys(entry.get("idref") for entry in package.iter("{*}itemref"))
    return [posixpath.normpath(pages[key]) for key in order if key in pages]


def _encrypted(book: ZipFile) -> set[str]:
    """The parts that are encrypted. In most books those are only fonts."""
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = parse_xml(read_part(book, "META-INF/encryption.xml"))
    return {unquote(part.get("URI", "")) for part in listing.iter("{*}CipherReference")}
