"""Ingesting again whenever files change. Polling works on network drives, and holds no lock."""

import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from collodb.errors import CollodbError, LockError, SourceError, UsageError
from collodb.ingestion.files import Paths
from collodb.ingestion.summary import Summary
from collodb.sources.batch import ReadOptions
from collodb.sources.discovery import discover

log = logging.getLogger("collodb")

INTERVAL = 0.5

State = dict[str, tuple[int, int, int]]


def watch(
    index_path: Path,
    paths: Paths,
    options: ReadOptions,
    everything: bool,
    ingest: Callable[[Paths], Summary],
) -> Iterator[Summary]:
    """Give a summary for each pass, without end. A pass reads what changed, or `everything`."""
    if not all(Path(path).is_dir() for path in paths):
        discover(paths, index_path.parent, index_path, options)  # a mistyped path is an error
    done: State = {}
    tried: State = {}
    while True:
        began = time.monotonic()
        now = _state(index_path, paths, options)
        cost = time.monotonic() - began
        if now != tried:
            tried = now
            changed = [path for path in now if now[path] != done.get(path)]
            try:
                if everything or changed:
                    yield ingest(paths if everything or not done else changed)
                done = now
            except UsageError:
                raise
            except LockError as error:
                log.warning("%s Trying again.", error)
                tried = {}
            except CollodbError as error:
                log.warning("%s Trying again when the files change.", error)
        time.sleep(max(INTERVAL, 10 * cost))


def _state(index_path: Path, paths: Paths, options: ReadOptions) -> State:
    state = {}
    for path in paths:
        try:
            for file in discover([path], index_path.parent, index_path, options).files:
                status = Path(file.path).stat()
                state[str(file.path)] = (status.st_size, status.st_mtime_ns, status.st_ino)
        except (SourceError, FileNotFoundError):
            continue  # empty so far, or in the middle of a rotation
    return state
