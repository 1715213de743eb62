"""The command line: the only code that prints."""

import gc
import logging
import os
import sys

from collodb.cli.app import app
from collodb.cli.messages import Notices

__all__ = ["app", "main"]


class _Without:
    """DuckDB and Arrow load pandas if they can, which takes longer than most commands do."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in ("pandas", "pyarrow.dataset"):
            raise ModuleNotFoundError(f"The collodb command does not load {name}", name=name)


def main() -> None:
    # Each of the three savings at start-up is over a tenth of the time of `top` on a small index.
    sys.meta_path.insert(0, _Without())
    # No command does linear algebra, and starting its threads is slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # One allocator for Arrow and NumPy lets each reuse what the other has freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    logging.getLogger("collodb").addHandler(Notices())
    try:
        app()
    finally:
        gc.freeze()  # or Python would search every module for cycles on its way out
