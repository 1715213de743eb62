"""From the files, folders and globs that a user names to the files to read."""

# ruff: noqa: PTH100, PTH111, PTH112, PTH114, PTH116, PTH118, PTH207
# A pathlib object for each file would cost more than finding the file does.

import glob
import os
import re
import stat
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from collodb.errors import SourceError
from collodb.sources.batch import ReadOptions, SourceFile
from collodb.sources.coverage import Discovery
from collodb.sources.formats import (
    DOCUMENT_FORMATS,
    FORMATS,
    HIDDEN,
    check_options,
    format_of,
    is_archive,
)
from collodb.sources.limits import Unreadable

_EDITION = 3
"""Raise it when a reader gives a better text, so that untouched files are read again."""
_MAGIC = re.compile(r"[*?[]")
_SETTLING_NS = 2_000_000_000
"""The coarsest tick of file times, within which a second write leaves them unchanged."""


def settled_stamp(status: os.stat_result, now: int | None = None) -> str | None:
    """What any later change to a file would change, or None if it is too fresh to tell."""
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if max(modified, changed) >= (now or time.time_ns()) - _SETTLING_NS:
        return None
    return f"{status.st_size}:{modified}:{changed}"


def discover(
    paths: Sequence[str | os.PathLike[str]], root: Path, index_path: Path, options: ReadOptions
) -> Discovery:
    check_options(options)
    search = _Search(root, index_path, options)
    for path in paths:
        search.add(str(path))
    return search.result()


class _Search:
    def __init__(self, root: Path, index_path: Path, options: ReadOptions) -> None:
        self.root = os.path.realpath(root)
        index = os.path.realpath(index_path)
        self.index_files = {index, index + ".wal"}
        self.options = options
        self.now = time.time_ns()
        self.files: dict[str, SourceFile] = {}
        """By real path, so that a link does not double a file."""
        self.archives: dict[str, tuple[str, str]] = {}
        """The real path and the stamp of each."""
        self.empty: list[str] = []
        self.others: set[str] = set()
        self.named: dict[str, list[str]] = defaultdict(list)
        self.patterns: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)

    def result(self) -> Discovery:
        members = [(key, file) for key, file in self.files.items() if file.member]
        for key in [key for key, file in members if self._is_unpacked(key, file)]:
            del self.files[key]
            self.others.add(key)
        return Discovery(
            sorted(self.files.values(), key=attrgetter("source")),
            len(self.others - self.files.keys()),
            self.empty,
            self.root,
            self.named,
            self.patterns,
            self.options,
        )

    def _is_unpacked(self, key: str, file: SourceFile) -> bool:
        """Whether a member of an archive is also found beside it, where unpacking would put it."""
        from collodb.sources.archives import opening, openings

        real, stamp = self.archives[file.path]
        folder, name = os.path.split(real)
        for inner in ("", re.sub(r"(?i)(\.tar)?\.[^.]+$", "", name)):
            twin = self.files.get(os.path.join(folder, inner, key[len(real) + 1 :]))
            if twin and not twin.member and twin.size == file.size:
                with suppress(OSError), Path(twin.path).open("rb") as stream:
                    if opening(stream) == openings(real, stamp).get(file.member):
                        return True
        return False

    def add(self, place: str) -> None:
        path = os.path.expanduser(place)
        try:
            if os.path.isdir(path):
                folder = os.path.realpath(path)
                self.patterns[folder].append((place, []))
                others = len(self.others)
                found = self._walk(folder, set())
                if found or len(self.others) > others:
                    self._expect(found, f"The folder {path} holds")
                else:
                    self.empty.append(place)
            elif _MAGIC.search(path) and not os.path.lexists(path):
                self._add_glob(path, place)
            else:
                self._add_named(path, place)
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

    def _add_named(self, given: str, place: str) -> None:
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
        self.named[source].append(place)
        if is_archive(name):
            self.patterns[path].append((place, []))
            self._expect(self._unpack(path, real, source, status), f"The archive {given} holds")
        else:
            self._keep(path, real, source, status, format_of(name, self.options))

    def _add_glob(self, pattern: str, place: str) -> None:
        parts = Path(pattern).parts
        fixed = next(i for i, part in enumerate(parts) if _MAGIC.search(part))
        folder = os.path.realpath(os.path.join("", *parts[:fixed]))
        self.patterns[folder].append((place, list(parts[fixed:])))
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
                    if entry.name.startswith(HIDDEN):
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

    def _meet(self, path: str, name: str, is_link: bool, real_folder: str, prefix: str) -> int:
        real = os.path.realpath(path) if is_link else real_folder + name
        if real in self.index_files:
            return False
        kind = format_of(name, self.options)
        try:
            status = os.stat(path) if kind or is_archive(name) else None
        except FileNotFoundError:
            status = None
        if status is None or not stat.S_ISREG(status.st_mode):
            self.others.add(real)
            return False
        source = prefix + (name if name.isascii() else _utf8(name))
        if is_archive(name):
            return self._unpack(path, real, source, status)
        self._keep(path, real, source, status, kind)
        return True

    def _unpack(self, path: str, real: str, source: str, status: os.stat_result) -> int:
        """Keep the files in an archive as those in a folder of its name, and count them."""
        from collodb.sources.archives import entries

        self.archives[path] = real, f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        try:
            listed = entries(*self.archives[path])
        except Unreadable as fault:
            self.files[real] = SourceFile(path, source, status.st_size, None, fault=str(fault))
            return 1
        found = 0
        for name, size, member in listed:
            key, kind = f"{real}/{name}", format_of(name, self.options)
            if kind is None:
                self.others.add(key)
                continue
            found += 1
            if path == real or key not in self.files:
                stamp = self._stamp(status, kind)
                self.files[key] = SourceFile(
                    path, f"{source}/{name}", size, stamp, kind, member=member
                )
        if not listed:
            self.others.add(real)
        return found

    def _keep(
        self, path: str, real: str, source: str, status: os.stat_result, kind: str | None
    ) -> None:
        if path != real and real in self.files:
            return
        self.files[real] = SourceFile(path, source, status.st_size, self._stamp(status, kind), kind)

    def _stamp(self, status: os.stat_result, kind: str | None) -> str | None:
        if kind not in DOCUMENT_FORMATS or not (stamp := settled_stamp(status, self.now)):
            return None
        edition = "" if kind == "text" else f":{_EDITION}"
        return f"{stamp}:{kind}:{self.options.encoding or ''}{edition}"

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
