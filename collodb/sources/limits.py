"""Sizes above anything real, past which input is refused before it exhausts memory."""

MAX_DOCUMENT = 256 << 20
"""Bytes in a document, a line or a row."""

MAX_NESTING = 100
"""Levels of objects and arrays in a row."""

MAX_EXPANSION = 500
"""Times that compressed input may grow, once it has passed `MAX_DOCUMENT`."""

MAX_ARCHIVE_DEPTH = 3
"""Archives inside one another."""

MAX_MEMBERS = 2_000_000
"""Files in an archive, with those in the archives inside it."""

MAX_CELLS = 100_000_000
"""Cells in the rectangle that a worksheet spans."""


class Unreadable(Exception):
    """The cause and remedy of a fault, for a caller that knows the source to report."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line


def check_size(size: int, line: int = 0) -> None:
    if size > MAX_DOCUMENT:
        raise Unreadable(
            f"a document or line is over the limit of {MAX_DOCUMENT >> 20} MiB. "
            "Divide it into smaller ones.",
            line,
        )


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > MAX_DOCUMENT and unpacked > packed * MAX_EXPANSION:
        raise Unreadable(
            f"it decompresses to over {MAX_EXPANSION} times its size, which is the limit. "
            "If it is genuine, store it uncompressed."
        )


def check_depth(depth: int) -> None:
    if depth > MAX_ARCHIVE_DEPTH:
        raise Unreadable(
            f"it nests archives deeper than the limit of {MAX_ARCHIVE_DEPTH}. Unpack it first."
        )


def check_members(count: int) -> None:
    if count > MAX_MEMBERS:
        raise Unreadable(f"it holds more than the limit of {MAX_MEMBERS:,} files. Unpack it first.")


def too_deep(line: int = 0) -> Unreadable:
    return Unreadable(f"it nests deeper than the limit of {MAX_NESTING} levels. Flatten it.", line)
