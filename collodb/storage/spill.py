"""A private folder for what does not fit in memory. The next run clears a killed run's."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from collodb.storage.locks import Lock

_PREFIX = "collodb-spill-"


class Spill:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = Lock(self.path / "lock")
        self._lock.take()

    def remove(self) -> None:
        self._lock.release()
        shutil.rmtree(self.path, ignore_errors=True)


def sweep() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        lock = Lock(folder / "lock")
        with suppress(OSError):
            is_ours = sys.platform == "win32" or folder.lstat().st_uid == os.getuid()
            # A lock that is still empty belongs to a run that is just starting.
            if is_ours and lock.path.stat().st_size and not lock.holder():
                shutil.rmtree(folder)
