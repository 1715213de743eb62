"""Savings for the processes that collodb starts. A program that imports it gets none of them."""

import gc
import os
import sys


class _Without:
    """DuckDB and Arrow load pandas if they can, which takes longer than most commands do."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in ("pandas", "pyarrow.dataset"):
            raise ModuleNotFoundError(f"The collodb command does not load {name}", name=name)


def economise() -> None:
    """Call this before DuckDB, Arrow or NumPy is imported."""
    sys.meta_path.insert(0, _Without())
    # No command does linear algebra, and starting its threads is slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # One allocator for Arrow and NumPy lets each reuse what the other has freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
