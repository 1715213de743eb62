"""Locks that belong to an open file, not to a process.

DuckDB's own lock is lost when the process closes any descriptor of the file, as copying it does,
and it does not tell threads apart. The system frees these when their holder dies.
"""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

if sys.platform == "win32":
    import msvcrt

    _NO_FOLLOW = 0

    def _lock(descriptor: int, shared: bool) -> None:
        os.lseek(descriptor, 1 << 30, os.SEEK_SET)  # a locked byte cannot be read
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    _NO_FOLLOW = os.O_NOFOLLOW

    def _lock(descriptor: int, shared: bool) -> None:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)


class Handle:
    """An open file that a forked child does not keep, so that its locks stay the parent's."""

    _open: ClassVar[set["Handle"]] = set()

    def __init__(self, path: Path, flags: int = os.O_RDONLY) -> None:
        self.descriptor = os.open(path, flags, 0o666)
        self._open.add(self)

    @property
    def is_open(self) -> bool:
        return self in self._open

    def lock(self, shared: bool = False) -> bool:
        try:
            _lock(self.descriptor, shared)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def is_at(self, path: Path) -> bool:
        try:
            return os.path.samestat(os.fstat(self.descriptor), path.stat())
        except FileNotFoundError:
            return False

    def read(self, size: int) -> bytes:
        os.lseek(self.descriptor, 0, os.SEEK_SET)
        return os.read(self.descriptor, size)

    def close(self) -> None:
        if self.is_open:
            self._open.remove(self)
            os.close(self.descriptor)

    @classmethod
    def close_all(cls) -> None:
        for handle in list(cls._open):
            handle.close()


def beside(path: Path, suffix: str) -> Path:
    """The name of a hidden file that goes with an index."""
    return path.with_name(f".{path.name.removeprefix('.')}.{suffix}")


class Lock:
    """A hidden file that one holder locks. It exists only while it is held, or after a kill."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.was_abandoned = False
        """Whether its last holder was killed."""
        self._handle: Handle | None = None

    @property
    def is_held(self) -> bool:
        return self._handle is not None

    def take(self) -> bool:
        handle = Handle(self.path, os.O_RDWR | os.O_CREAT | _NO_FOLLOW)
        # Its last holder may have deleted it between our opening and locking it.
        if not (handle.lock() and handle.is_at(self.path)):
            handle.close()
            return False
        self._handle = handle
        self.was_abandoned = bool(handle.read(1))
        with suppress(OSError):  # the name is a courtesy, which a full disk may refuse
            os.write(handle.descriptor, f"\n{os.getpid()}".encode())
            self.path.chmod(0o666)  # so that one user's kill does not lock out the others
        return True

    def release(self) -> None:
        handle, self._handle = self._handle, None
        if handle and handle.is_open:
            with suppress(OSError):
                self.path.unlink()
            handle.close()

    def holder(self) -> str | None:
        """Who has it, if anybody does."""
        try:
            handle = Handle(self.path)
        except OSError:
            return None
        try:
            if handle.lock(shared=True):
                return None
            pid = handle.read(4096).rpartition(b"\n")[2]
            return f"collodb (PID {int(pid)})" if pid.isdigit() else "collodb"
        finally:
            handle.close()


def mark_reader(index: Handle) -> bool:
    """Keep every writer off the file until the handle is closed. False if one has it now."""
    if sys.platform == "win32":  # where DuckDB's own lock is reliable
        return True
    if sys.platform == "linux":  # where a plain DuckDB client would not notice `flock`
        whole = struct.pack("hhqqi4x", fcntl.F_RDLCK, os.SEEK_SET, 0, 0, 0)
        try:
            fcntl.fcntl(index.descriptor, fcntl.F_OFD_SETLK, whole)
        except (BlockingIOError, PermissionError):
            return False
    return index.lock(shared=True)


def has_readers(path: Path) -> bool:
    """Whether any handle of the file is marked."""
    handle = Handle(path, os.O_RDWR)
    try:
        return not handle.lock()
    finally:
        handle.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=Handle.close_all)
