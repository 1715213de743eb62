"""Savings for the processes that collodb starts. A program that imports it gets none of them."""

import ctypes
import gc
import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path

# NumPy 2.0 to 2.4 between them know these names. To disable AVX-512 instead is an error on a build
# that requires it.
_UP_TO_AVX2 = "SSSE3 SSE41 POPCNT SSE42 AVX F16C FMA3 AVX2 X86_V3"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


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
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Fewer heaps, which keep what is freed, spare an ingest a tenth of its time in page faults.
        mallopt(_M_ARENA_MAX, max(os.cpu_count() or 1, 2))
        mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
    with suppress(OSError), Path("/proc/cpuinfo").open() as file:
        if is_zen_4(file.read(4096)) and "NPY_DISABLE_CPU_FEATURES" not in os.environ:
            os.environ.setdefault("NPY_ENABLE_CPU_FEATURES", _UP_TO_AVX2)
            warnings.filterwarnings("ignore", "During parsing environment variable", ImportWarning)


def is_zen_4(cpuinfo: str) -> bool:
    """There NumPy sorts four times as slowly with AVX-512, which costs an ingest a fifth."""
    return all(sign in cpuinfo for sign in ("AuthenticAMD", "cpu family\t: 25\n", " avx512f "))
