"""Ingesting again whenever files change. Polling works on network drives, and holds no lock."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from collodb.errors import ConflictError, LockError, SourceError, StorageError
from collodb.ingestion.files import Paths
from collodb.ingestion.job import Target
from collodb.ingestion.summary import Summary
from collodb.sources.batch import ReadOptions
from collodb.sources.discovery import discover

log = logging.getLogger("collodb")

INTERVAL = 0.5
"""Seconds from one look at the files to the next, without --commit-every."""

QUERY_INTERVAL = 10.0

GRACE = 5.0
"""Seconds for which a fault may be that of a file in the middle of a copy or a rotation."""

_APPENDED = ("jsonl", "lines", "csv", "tsv")

State = dict[tuple[str, bool], tuple[int, ...]]
"""The size, times and inode of each file, by its path and whether it grows by whole rows."""


def watch(
    target: Target,
    paths: list[str],
    options: ReadOptions,
    sync: bool,
    ingest: Callable[[Target, Paths], None],
    heed: Callable[[Summary], object],
) -> None:
    """Tell `heed` of each pass until it returns True. Without paths, a database is polled."""
    interval = target.commit_every or (INTERVAL if paths else QUERY_INTERVAL)
    if not all(Path(path).is_dir() for path in paths):
        discover(paths, target.path.parent, target.path, options)  # a mistyped path is an error
    # A file may be away for long after a rotation, but not its folder.
    named_files = [Path(path) for path in paths if Path(path).is_file()]
    folders = {*filter(Path.is_dir, map(Path, paths)), *(file.parent for file in named_files)}
    done: State | None = {} if paths else None
    filled: set[str] = set()
    costs: deque[float] = deque(maxlen=3)  # one slow look on a busy machine must not stall it
    fault, had_index = Fault(), False
    for passes in count():
        began = time.monotonic()
        now, present = _look(target.path, paths, options)
        costs.append(time.monotonic() - began)
        if had_index and not target.path.exists():
            raise StorageError(f"{target.path} has gone, so the watch cannot go on.")
        filled.update(present)
        step = Summary()
        try:
            for folder in folders:
                if not folder.is_dir():
                    raise SourceError(f"The folder {folder} has gone.")
            # A path that was emptied is an error under --sync, but one yet to be filled is not.
            named = [path for path in paths if path in (filled if sync else present)]
            is_due = not paths or bool(named and (now != done or fault.since))
            if is_due:
                ingest(replace(target, summary=step), named)
        except LockError as error:
            log.warning("%s Trying again.", error)
        except (SourceError, ConflictError) as error:
            if not (paths or passes) or fault.has_lasted(error, now):
                raise
        else:
            done, fault, had_index = now, Fault(), had_index or is_due
            if is_due and (paths or step.commit or not passes) and heed(step) is True:
                return
        finally:
            target.summary.include(replace(step, skipped=0) if fault.since else step)
        time.sleep(max(began + interval - time.monotonic(), 10 * min(costs)))


class Fault:
    """An error that goes on. Appending to a feed mends nothing, but finishing a copy may."""

    def __init__(self) -> None:
        self.since: float | None = None
        self._message, self._copies = "", State()

    def has_lasted(self, error: Exception, state: State) -> bool:
        copies = {key: status for key, status in state.items() if not key[1]}
        if self.since is None or copies != self._copies:
            self.since, self._copies = time.monotonic(), copies
        if str(error) != self._message:
            self._message = str(error)
            log.warning("%s Trying again for %g seconds.", error, GRACE)
        return time.monotonic() - self.since > GRACE


def _look(index_path: Path, paths: list[str], options: ReadOptions) -> tuple[State, set[str]]:
    state, present = State(), set()
    for path in paths:
        try:
            for file in discover([path], index_path.parent, index_path, options).files:
                status = os.stat(file.path)  # noqa: PTH116 - a Path costs more than the call
                key = (file.path, file.format in _APPENDED and not file.member)
                state[key] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
                present.add(path)
        except (SourceError, FileNotFoundError):
            continue  # empty so far, or in the middle of a rotation
    return state, present
