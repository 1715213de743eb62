"""An index that is merged into another: its documents, under the names that they get there."""

import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pyarrow as pa

from collodb.ingestion.identity import is_file
from collodb.storage.session import Session
from collodb.storage.settings import Settings

_SAMPLE = 20
"""How many of an index's files are looked for, to tell where its root is now."""


@dataclass(frozen=True)
class Shard:
    path: Path
    wait: float
    settings: Settings
    files: list[str]
    """Some of its sources."""
    forgotten: pa.Table

    @classmethod
    def open(cls, path: Path, wait: float) -> "Shard":
        with Session(path, wait, untouched=True) as session, session.reading():
            files = list(filter(is_file, session.table("ingestion/sources")[0].to_pylist()))
            forgotten = session.execute("from _collodb.forgotten")
            return cls(path, wait, Settings.load(session), sorted(files)[:_SAMPLE], forgotten)

    def root(self, *others: Path) -> Path | None:
        """Where its files are: moved along with it, left behind, or under one of `others`."""
        along = (self.path.parent / self.settings.relative_root).resolve()
        found = {
            root: sum((root / file).exists() for file in self.files)
            for root in (along, Path(self.settings.root), *others)
        }
        best = max(found, key=found.__getitem__)
        return best if found[best] else None

    def documents(self, session: Session, root: Path) -> pa.Table:
        """Its documents as an ingest under `root` would present them."""
        documents = session.table("ingestion/merge_documents")
        seen_root = self.root(root)
        own_root = seen_root or Path(self.settings.root)
        if own_root == root or not self.files:
            return documents

        @cache
        def moved(source: str) -> str:
            if not is_file(source):
                return source
            return os.path.relpath(own_root / source, root).replace(os.sep, "/")

        ids, sources = documents["id"].to_pylist(), documents["sources"].to_pylist()
        # Ids that are made of paths follow them, unless the files are out of reach from here.
        if seen_root:
            for place, (doc_id, (source, *_)) in enumerate(zip(ids, sources, strict=True)):
                prefix, name, rest = doc_id.rpartition(source)
                if name and re.fullmatch(r"(#[0-9a-f]{16}(-\d+)?)?", rest):
                    ids[place] = prefix + moved(source) + rest
        sources = [list(map(moved, own)) for own in sources]
        changed = {"id": ids, "sources": sources, "source": [own[0] for own in sources]}
        for name, values in changed.items():
            documents = documents.drop_columns(name).append_column(name, [values])
        return documents
