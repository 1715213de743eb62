"""What every reader gives: batches of documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

BATCH_SIZE = 8 << 20
"""Characters of text after which a reader closes a batch."""

BATCH_DOCUMENTS = 1 << 15
"""Documents after which a reader closes a batch."""


class Token(NamedTuple):
    """A word or punctuation mark that arrives ready-made."""

    form: str
    lemma: str = ""
    tag: str = ""
    space_after: bool = True
    head: int = 0
    """The place of its head among the sentence's tokens, from 1; 0 for the root or no parse."""
    relation: str = ""


Sentences = list[list[Token]]


@dataclass(frozen=True)
class ReadOptions:
    """How to read sources. The remembered fields apply where a source has them."""

    text_fields: tuple[str, ...] = ()
    id_field: str | None = None
    remembered_text_fields: tuple[str, ...] = ()
    remembered_id_field: str | None = None
    former_text_fields: frozenset[str] = frozenset()
    """Those of all the files that the index has read."""
    lines: bool = False
    input_format: str | None = None
    encoding: str | None = None
    skip_bad: bool = False
    growing: bool = False
    """The files are still being written: a half-written last line is left for later."""
    delete_field: str | None = None
    patching: bool = False
    """Rows may change stored documents, so a source of ids and fields needs no text."""
    patch_sources: frozenset[str] = frozenset()
    """The sources whose prose has turned out to be a field of stored documents, and no text."""
    batch_size: int = BATCH_SIZE
    commit_every: float | None = None
    """Seconds within which the rows that arrive on a pipe are passed on."""


class Bookmark(NamedTuple):
    """How far a source has been read. Only the reader that wrote `state` looks inside it."""

    source: str
    state: str


FieldPath = tuple[str, ...]


class Fields(NamedTuple):
    """The fields that hold a source's text and ids, each as the keys that lead to it."""

    text: tuple[FieldPath, ...] = ()
    id: FieldPath | None = None
    is_guessed: bool = False
    """Told by its values, although the index remembers another text field."""


class Header(NamedTuple):
    """The header of a CSV or TSV file."""

    delimiter: str
    cells: list[str]
    line: int


class Position(NamedTuple):
    """The start of a line in a file, and what the lines before it have shown."""

    offset: int = 0
    line: int = 1
    fields: Fields | None = None
    header: Header | None = None


Member = tuple[tuple[str, int, int], ...]
"""The way to a file through archives, outermost first: the name, place and size in each."""


class SourceFile(NamedTuple):
    """A file to read. `path` is absolute, and `source` is relative to the index's root."""

    path: str
    source: str
    size: int
    stamp: str | None
    """Equal stamps mean equal documents. None where only reading the file can tell."""
    format: str | None = None
    is_stream: bool = False
    """A pipe, which can be read once, and only by this process."""
    start: Position | None = None
    """Where to go on from, in a file that has only grown since it was read."""
    member: Member = ()
    """Where it is, if `path` is an archive."""
    fault: str | None = None
    """Why an archive could not be listed."""


class BadRow(NamedTuple):
    """A row or file that `skip_bad` passed over."""

    source: str
    message: str


@dataclass
class Batch:
    """Documents as parallel lists.

    `origin` picks the identity rule. A "file" is one document, whose id is its source. A "row"
    comes from a file, and a "stream" document from Python or stdin; either may lack an id.
    """

    origin: Literal["file", "row", "stream"]
    ids: list[str | None] = field(default_factory=list)
    texts: list[str | Sentences] = field(default_factory=list)
    metadata: list[bytes] = field(default_factory=list)
    """The other fields, as a JSON object with sorted keys."""
    sources: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """The line or row where each document starts, from 1; 0 for a whole file."""
    bad: list[BadRow] = field(default_factory=list)
    text_fields: tuple[str, ...] = ()
    id_field: str | None = None
    bytes_read: int = 0
    """How much of the files on disk this batch accounts for, for progress."""
    may_have_markup: bool = False
    """The texts are fields of rows, in which HTML may have been left."""
    patches: list[int] = field(default_factory=list)
    """The positions of the rows that have an id and no text field. Their text is empty."""
    deletions: list[int] = field(default_factory=list)
    """The positions of the rows whose delete field is true. Their text is empty."""
    is_guessed: bool = False
    """The text field was told by its values, and is not the one that the index remembers."""
    waits: bool = False
    """The file ends in a half-written row, which is left for later."""
    is_due: bool = False
    """The clock closed this batch, which may be empty, because of `commit_every`."""
    bookmark: Bookmark | None = None
    """Where to go on from, once this batch and those before it are committed."""


class Split(Protocol):
    """A share of the input that can be pickled, and read wherever its files are visible."""

    def read(self) -> Iterator[Batch]: ...
