"""Workers on a Dask cluster. Scheduling, retries and transport are all Dask's."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from collodb.derived.workers import Task, Workers
from collodb.errors import CollodbError, require
from collodb.ingestion.arrivals import Arrival, Header, prepare
from collodb.sources.batch import Split
from collodb.text.texts import Texts

CONNECT_SECONDS = 10


class Cluster(Workers):
    coarseness = 8

    def __init__(
        self, scheduler: Any, wait: float, threads: int | None, memory_limit: str | int | None
    ) -> None:
        super().__init__(threads, memory_limit)
        self.distributed = require("distributed", "dask")
        self.patience = wait
        # Arrow warns of each table that arrives in a buffer at an odd address.
        os.environ.setdefault("ACERO_ALIGNMENT_HANDLING", "reallocate")
        self._own_client = isinstance(scheduler, str)
        self.client = scheduler
        if self._own_client:
            try:
                self.client = self.distributed.Client(
                    scheduler, timeout=CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError) as error:
                raise CollodbError(
                    f"No Dask scheduler answers at {scheduler}: {error}. "
                    "Start one with `dask scheduler`, or leave out --scheduler."
                ) from error
        try:
            workers = self.require_workers()
        except BaseException:
            self.stop()
            raise
        self.width = sum(worker["nthreads"] for worker in workers)
        theirs = sum(worker["memory_limit"] or self.memory for worker in workers)
        # The text stays on the workers. Its vocabularies come here, at about a tenth of its size,
        # which is what bounds a commit on a large cluster.
        self.text_size = min(theirs // 12, self.memory // 2)

    def require_workers(self) -> list[dict[str, Any]]:
        deadline = time.monotonic() + self.patience
        while not (workers := self.client.scheduler_info(n_workers=-1).get("workers")):
            if time.monotonic() > deadline or self.client.status != "running":
                raise CollodbError(
                    "The Dask scheduler has no workers. Start one with `dask worker`."
                )
            time.sleep(0.2)
        return list(workers.values())

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Task:
        futures = (a.future if isinstance(a, _Remote) else a for a in arguments)
        return _Remote(self, self.client.submit(function, *futures, pure=False))

    def read(self, splits: Iterable[Split], keep_markup: bool) -> Iterator[Arrival]:
        """Have the workers read, and keep the texts there."""
        reads: list[Task] = []

        def headers() -> Iterator[Task]:
            for split in splits:
                reads.append(self.submit(_read, split, keep_markup))
                yield self.submit(itemgetter(0), reads[-1])

        for found in self.results(headers()):
            read = reads.pop(0)
            for place, header in enumerate(found):
                yield Arrival(header, self.submit(_texts, read, place))

    def stop(self) -> None:
        super().stop()
        if self._own_client:
            self.client.close()


@dataclass
class _Remote:
    cluster: Cluster
    future: Any

    def result(self) -> Any:
        while True:
            try:
                return self.future.result(timeout=5)
            except TimeoutError:
                self.cluster.require_workers()
            except (CancelledError, OSError, self.cluster.distributed.KilledWorker) as error:
                raise CollodbError(f"The Dask cluster failed: {error}") from error


def _read(split: Split, keep_markup: bool) -> tuple[list[Header], list[Texts]]:
    prepared = [prepare(batch, keep_markup) for batch in split.read()]
    return [header for header, _ in prepared], [texts for _, texts in prepared]


def _texts(read: tuple[list[Header], list[Texts]], place: int) -> Texts:
    return read[1][place]
