"""A model's work, kept beside the index until a rebuild ends, so that a kill wastes little."""

import shutil
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import xxhash

from collodb.storage.drafts import explaining
from collodb.storage.locks import beside
from collodb.text.encoding import Encoded


class Store:
    """Only the holder of the writer's lock may use it."""

    def __init__(self, index_path: Path) -> None:
        self.folder = beside(index_path, "resume")

    def name(self, *inputs: object) -> Path:
        """The file for what follows from these inputs."""
        digest = xxhash.xxh3_128()
        for part in inputs:
            digest.update(part if isinstance(part, bytes) else repr(part).encode())
        return self.folder / digest.hexdigest()

    def save(self, path: Path, encoded: Encoded) -> None:
        arrays = {f"annotations.{name}": values for name, values in encoded.annotations.items()}
        for field in fields(encoded):
            if isinstance(values := getattr(encoded, field.name), np.ndarray):
                arrays[f"numpy.{field.name}"] = pa.array(values)
            elif isinstance(values, pa.Array):
                arrays[f"arrow.{field.name}"] = values
        row = pa.table(
            {k: pa.LargeListArray.from_arrays([0, len(v)], v) for k, v in arrays.items()}
        )
        options = pa.ipc.IpcWriteOptions(compression="zstd")
        with explaining(self.folder):
            self.folder.mkdir(0o700, exist_ok=True)
            with pa.ipc.new_file(str(path), row.schema, options=options) as file:
                file.write_table(row)

    def load(self, path: Path) -> Encoded | None:
        try:
            row = pa.ipc.open_file(path.read_bytes()).read_all()
        except (OSError, pa.ArrowException):  # absent, or cut short by the kill
            return None
        parts: dict[str, Any] = {"forms": None, "annotations": {}}
        for key, column in zip(row.column_names, row.columns, strict=True):
            (kind, name), values = key.split("."), column.chunk(0).values
            into = parts["annotations"] if kind == "annotations" else parts
            into[name] = values.to_numpy() if kind == "numpy" else values
        return Encoded(**parts)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
