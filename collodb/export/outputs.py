"""Files that are written for the user: never over something precious, and whole or not at all."""

import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from collodb.errors import UsageError

PathLike = str | os.PathLike[str]


def guard(
    output: PathLike, index_path: Path, inputs: Iterable[PathLike] = (), wait: float = 60
) -> None:
    """Refuse to write over an index, a source of this one, the file on stdin, or `inputs`."""
    target = Path(output).expanduser().resolve()
    linked = target.exists() and index_path.exists() and target.samefile(index_path)
    if linked or target in (index_path, Path(f"{index_path}.wal")):
        raise UsageError(f"{output} is the index itself. Choose another --output.")
    if not target.is_file():
        return
    if _is_database(target) or (target.suffix == ".wal" and _is_database(target.with_suffix(""))):
        raise UsageError(f"{output} is a database. Choose another --output.")
    read = []
    for name in (0, *inputs):
        with suppress(OSError, ValueError):
            read.append(os.stat(name))  # noqa: PTH116 (0 is stdin)
    if any(os.path.samestat(target.stat(), other) for other in read):
        raise UsageError(f"{output} is also being read. Choose another --output.")
    if index_path.exists() and _is_source(target, index_path, wait):
        raise UsageError(f"{output} is a source of the index. Choose another --output.")


def _is_source(path: Path, index_path: Path, wait: float) -> bool:
    from collodb.ingestion.origins import is_source
    from collodb.storage.session import Session

    with Session(index_path, wait) as session, session.reading():
        return is_source(session, path)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == ".duckdb" or file.read(12)[8:] == b"DUCK"


@contextmanager
def replacing(output: PathLike) -> Iterator[Path]:
    """A path to write to, with the same suffix, which takes the place of `output` at the end."""
    named = Path(output).expanduser()
    if str(named).startswith(("/dev/std", "/dev/fd/")) or (named.exists() and not named.is_file()):
        yield named  # a stream, which has no place to take
        return
    target = named.resolve()
    if not target.parent.is_dir():
        raise UsageError(f"There is no folder {target.parent}. Make it, or change --output.")
    prefix = f".collodb-{zlib.crc32(os.fsencode(target.name)):08x}-"
    for stale in target.parent.glob(f"{prefix}*"):  # left by a run that was killed
        stale.unlink(missing_ok=True)
    draft = target.with_name(f"{prefix}{os.urandom(4).hex()}{named.suffix}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
