"""The input formats, and which one a file's name promises."""

import codecs

from collodb.errors import UsageError
from collodb.sources.batch import ReadOptions, SourceFile

_SUFFIXES = {
    "text": ("txt", "text"),
    "markdown": ("md", "markdown"),
    "html": ("html", "htm", "xhtml"),
    "xml": ("xml", "tei"),
    "pdf": ("pdf",),
    "docx": ("docx",),
    "epub": ("epub",),
    "srt": ("srt",),
    "vtt": ("vtt",),
    "jsonl": ("jsonl", "ndjson"),
    "json": ("json",),
    "csv": ("csv",),
    "tsv": ("tsv", "tab"),
    "parquet": ("parquet", "pq"),
    "xlsx": ("xlsx", "xlsm"),
    "vertical": ("vert", "vrt"),
    "conllu": ("conllu", "conllup", "cupt"),
}
_BY_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes}

FORMATS = tuple(_SUFFIXES)
DOCUMENT_FORMATS = frozenset(
    {"text", "markdown", "html", "xml", "pdf", "docx", "epub", "srt", "vtt"}
)
"""Formats in which a file is one document."""

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_SEEKABLE = (".zip", ".tar")
_ARCHIVES = (*_SEEKABLE, ".tgz", ".tbz2", ".txz", *(f".tar{suffix}" for suffix in COMPRESSED))

HIDDEN = (".", "~$")
"""How the names of hidden files and of Office's lock files begin."""


def check_options(options: ReadOptions) -> None:
    if options.input_format is not None and options.input_format not in FORMATS:
        raise UsageError(
            f'There is no input format "{options.input_format}". Choose from: {", ".join(FORMATS)}.'
        )
    if options.encoding is not None:
        try:
            "a".encode(options.encoding)
        except LookupError:
            raise UsageError(
                f'There is no text encoding "{options.encoding}". '
                "Give --encoding a name such as utf-8, utf-16 or cp1252."
            ) from None


def is_utf8(options: ReadOptions) -> bool:
    return options.encoding is None or codecs.lookup(options.encoding).name.startswith("utf-8")


def is_compressed(name: str) -> bool:
    return name.lower().endswith(COMPRESSED)


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


def is_seekable(archive: str) -> bool:
    """Whether a member can be reached without unpacking all before it."""
    return archive.lower().endswith(_SEEKABLE)


def is_document(file: SourceFile) -> bool:
    return file.format in DOCUMENT_FORMATS and not file.is_stream


def format_of(name: str, options: ReadOptions) -> str | None:
    """The format to read a file in, "lines" for a document a line, or None if the name is mute."""
    found = options.input_format
    if found is None:
        stem, dot, suffix = name.lower().rpartition(".")
        # A rotated feed is named feed.jsonl.1 or feed.jsonl.2.gz.
        while dot and suffix not in _BY_SUFFIX and (suffix.isdigit() or dot + suffix in COMPRESSED):
            stem, dot, suffix = stem.rpartition(".")
        found = _BY_SUFFIX.get(suffix) if dot else None
    return "lines" if options.lines and found in ("text", "markdown") else found
