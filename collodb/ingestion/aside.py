"""When a commit is made on a copy of the index, so that readers can go on with the old state."""

import shutil
from pathlib import Path

WORDS = 1_000_000
"""The words that take about a second to add or remove."""

BYTES_A_WORD = 1_000
"""How much of the file can be copied in the time that one word takes."""


def is_large(path: Path, words: int) -> bool:
    """Whether readers would notice the wait, and a copy is worth its time and has room."""
    size = path.stat().st_size
    is_worth_it = words > WORDS and size < words * BYTES_A_WORD
    return is_worth_it and shutil.disk_usage(path.parent).free > 2 * size
