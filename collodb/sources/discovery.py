"""From the files, folders and globs that a user names to the files to read."""

# ruff: noqa: PTH100, PTH111, PTH112, PTH114, PTH116, PTH118, PTH206, PTH207
# A pathlib object for each file would cost more than finding the file does.

import glob
import os
import re
import stat
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from collodb.errors import SourceError
from collodb.sources.batch import ReadOptions
from collodb.sources.formats import DOCUMENT_FORMATS, FORMATS, check_options, format_of

_HIDDEN = (".", "~$")
_MAGIC = re.compile(r"[*?[]")
_SETTLING_NS = 2_000_000_000
"""The coarsest tick of file times, within which a second write leaves them unchanged."""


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


@dataclass(frozen=True)
class Discovery:
    """The files found, and how many of other kinds lay among them."""

    files: list[SourceFile]
    passed_over: int
    _root: str
    _named: frozenset[str]
    _patterns: list[tuple[str, list[str]]]
    _options: ReadOptions

    def covers(self, source: str) -> bool:
        """Whether the paths named would take in this source, were it still there."""
        if source in self._named:
            return True
        if source in ("stdin", "python") or format_of(source, self._options) is None:
            return False
        path = os.path.normpath(os.path.join(self._root, source))
        return any(
            path.startswith(folder) and _matches(path[len(folder) :].split(os.sep), pattern)
            for folder, pattern in self._patterns
        )


def discover(
    paths: Sequence[str | os.PathLike[str]], root: Path, index_path: Path, options: ReadOptions
) -> Discovery:
    check_options(options)
    search = _Search(root, index_path, options)
    for path in paths:
        search.add(os.path.expanduser(path))
    return search.result()


def _matches(parts: list[str], pattern: list[str]) -> bool:
    """Whether a glob matches this path or a folder above it."""
    if not pattern:
        return not any(part.startswith(_HIDDEN) for part in parts)
    if not parts:
        return False
    shown = not parts[0].startswith(_HIDDEN)
    if pattern[0] == "**":
        return _matches(parts, pattern[1:]) or (shown and _matches(parts[1:], pattern))
    return (
        (shown or pattern[0].startswith("."))
        and fnmatch(parts[0], pattern[0])
        and _matches(parts[1:], pattern[1:])
    )


class _Search:
    def __init__(self, root: Path, index_path: Path, options: ReadOptions) -> None:
        self.root = os.path.realpath(root)
        index = os.path.realpath(index_path)
        self.index_files = {index, index + ".wal"}
        self.options = options
        self.settled = time.time_ns() - _SETTLING_NS
        self.files: dict[str, SourceFile] = {}
        """By real path, so that a link does not double a file."""
        self.others: set[str] = set()
        self.named: set[str] = set()
        self.patterns: list[tuple[str, list[str]]] = []

    def result(self) -> Discovery:
        return Discovery(
            sorted(self.files.values(), key=attrgetter("source")),
            len(self.others - self.files.keys()),
            self.root,
            frozenset(self.named),
            self.patterns,
            self.options,
        )

    def add(self, path: str) -> None:
        try:
            if os.path.isdir(path):
                folder = os.path.realpath(path)
                self.patterns.append((os.path.join(folder, ""), []))
                self._expect(self._walk(folder, set()), f"The folder {path} holds")
            elif _MAGIC.search(path) and not os.path.lexists(path):
                self._add_glob(path)
            else:
                self._add_named(path)
        except FileNotFoundError:
            raise SourceError(f"There is no file or folder {path}. Check the path.") from None
        except OSError as error:
            raise SourceError(
                f"Cannot read {error.filename}: {error.strerror}. "
                "Check the path and its permissions."
            ) from error

    def _expect(self, found: int, subject: str) -> None:
        if not found:
            raise SourceError(
                f"{subject} no file in a format that collodb reads ({', '.join(FORMATS)}). "
                "If the files have other suffixes, give --input-format."
            )

    def _add_named(self, given: str) -> None:
        status = os.stat(given)
        absolute = os.path.abspath(given)
        is_descriptor = absolute == "/dev/stdin" or absolute.startswith("/dev/fd/")
        if is_descriptor or not stat.S_ISREG(status.st_mode):
            source = "stdin" if absolute == "/dev/stdin" else self._source(absolute)
            kind = format_of(absolute, self.options)
            self.files[absolute] = SourceFile(absolute, source, 0, None, kind, is_stream=True)
            return
        folder, name = os.path.split(given)
        path, real = os.path.join(os.path.realpath(folder), name), os.path.realpath(given)
        # The shell's * brings these along, so they count as met rather than asked for.
        if real in self.index_files or name.startswith("~$"):
            return
        source = self._source(path)
        self.named.add(source)
        self._keep(path, real, source, status, format_of(name, self.options))

    def _add_glob(self, pattern: str) -> None:
        parts = Path(pattern).parts
        fixed = next(i for i, part in enumerate(parts) if _MAGIC.search(part))
        folder = os.path.realpath(os.path.join("", *parts[:fixed]))
        self.patterns.append((os.path.join(folder, ""), list(parts[fixed:])))
        matches = glob.glob(os.path.join(*parts[fixed:]), root_dir=folder, recursive=True)
        if not matches:
            raise SourceError(f"No file matches {pattern}. Check the pattern.")
        found = 0
        walked: set[str] = set()
        parents: dict[str, tuple[str, str]] = {}
        for match in sorted(matches):
            path = os.path.normpath(os.path.join(folder, match))
            parent, name = os.path.split(path)
            if os.path.isdir(path):
                found += self._walk(path, walked)
            elif not name.startswith("~$"):
                if parent not in parents:
                    parents[parent] = self._prefixes(parent)
                found += self._meet(path, name, os.path.islink(path), *parents[parent])
        self._expect(found, f"The pattern {pattern} matches")

    def _walk(self, top: str, walked: set[str]) -> int:
        found = 0
        folders = deque([top])
        while folders:
            folder = folders.pop()
            real, source = self._prefixes(folder)
            if real in walked:
                continue
            walked.add(real)
            links = []
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name.startswith(_HIDDEN):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    elif entry.is_symlink():
                        links.append(entry)
                    else:
                        found += self._meet(entry.path, entry.name, False, real, source)
            # Links go last and in order, so that a file has the same name on every run.
            for link in sorted(links, key=attrgetter("name")):
                if os.path.isdir(link.path):
                    folders.appendleft(link.path)
                else:
                    found += self._meet(link.path, link.name, True, real, source)
        return found

    def _meet(self, path: str, name: str, is_link: bool, real_folder: str, prefix: str) -> bool:
        real = os.path.realpath(path) if is_link else real_folder + name
        if real in self.index_files:
            return False
        kind = format_of(name, self.options)
        try:
            status = os.stat(path) if kind else None
        except FileNotFoundError:
            status = None
        if status is None or not stat.S_ISREG(status.st_mode):
            self.others.add(real)
            return False
        self._keep(path, real, prefix + (name if name.isascii() else _utf8(name)), status, kind)
        return True

    def _keep(
        self, path: str, real: str, source: str, status: os.stat_result, kind: str | None
    ) -> None:
        if path != real and real in self.files:
            return
        size, modified, changed = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        stamp = None
        if kind in DOCUMENT_FORMATS and modified < self.settled and changed < self.settled:
            stamp = f"{size}:{modified}:{changed}:{kind}:{self.options.encoding or ''}"
        self.files[real] = SourceFile(path, source, size, stamp, kind)

    def _prefixes(self, folder: str) -> tuple[str, str]:
        """What the real paths and the sources of a folder's files begin with."""
        source = self._source(folder)
        return os.path.join(os.path.realpath(folder), ""), "" if source == "." else source + "/"

    def _source(self, path: str) -> str:
        try:
            path = os.path.relpath(path, self.root)
        except ValueError:  # Windows has no relative path to another drive.
            path = os.path.abspath(path)
        return _utf8(path.replace(os.sep, "/"))


def _utf8(name: str) -> str:
    """A file name with its undecodable bytes spelled out, which keeps such names distinct."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
