"""Which sources the paths that a user names take in, and which of those have gone."""

# ruff: noqa: PTH113, PTH114, PTH118, PTH120, PTH206
# A pathlib object for each source would cost more than the checks do.

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property

from collodb.sources.batch import ReadOptions, SourceFile
from collodb.sources.formats import HIDDEN, format_of, is_archive


@dataclass(frozen=True)
class Discovery:
    """The files found, and how many of other kinds lay among them."""

    files: list[SourceFile]
    passed_over: int
    empty: list[str]
    """The folders named that hold no file at all."""
    _root: str
    _named: dict[str, list[str]]
    """The paths, as they were given, that name each source."""
    _patterns: dict[str, list[tuple[str, list[str]]]]
    """For each folder, the paths that reach into it, with their glob from there on."""
    _options: ReadOptions

    def places(self, source: str) -> list[str]:
        """The paths, as they were given, that would take in this source were it still there."""
        places = list(self._named.get(source, ()))
        if source in ("stdin", "python") or "://" in source:
            return places
        if format_of(source, self._options) is None and not is_archive(source):
            return places
        path = self._path(source)
        for folder in _folders_above(path):
            for place, pattern in self._patterns.get(folder, ()):
                if _matches(path[len(folder) :].lstrip(os.sep).split(os.sep), pattern):
                    places.append(place)
        return list(dict.fromkeys(places))

    def covers(self, source: str) -> bool:
        return bool(self.places(source))

    def is_gone(self, source: str) -> bool:
        """Whether a source was deleted, as against passed over or out of reach."""
        if source in self._found or not self.covers(source):
            return False
        path = self._path(source)
        if os.path.lexists(path):
            return False
        return not any(
            folder in self._unlisted or _is_unmounted(folder) for folder in _folders_above(path)
        )

    @cached_property
    def _found(self) -> set[str]:
        return {file.source for file in self.files}

    @cached_property
    def _unlisted(self) -> set[str]:
        return {self._path(file.source) for file in self.files if file.fault}

    def _path(self, source: str) -> str:
        return os.path.normpath(os.path.join(self._root, source))


def _folders_above(path: str) -> Iterator[str]:
    while (folder := os.path.dirname(path)) != path:
        yield folder
        path = folder


def _is_unmounted(path: str) -> bool:
    """A link to a share that is not mounted leads nowhere, or to an empty folder."""
    if not os.path.islink(path) or os.path.isfile(path):
        return False
    try:
        with os.scandir(path) as entries:
            return not any(entries)
    except OSError:
        return True


def _matches(parts: list[str], pattern: list[str]) -> bool:
    """Whether a glob matches this path or a folder above it."""
    if not pattern:
        return not any(part.startswith(HIDDEN) for part in parts)
    if not parts:
        return False
    shown = not parts[0].startswith(HIDDEN)
    if pattern[0] == "**":
        return _matches(parts, pattern[1:]) or (shown and _matches(parts[1:], pattern))
    return (
        (shown or pattern[0].startswith("."))
        and fnmatch(parts[0], pattern[0])
        and _matches(parts[1:], pattern[1:])
    )
