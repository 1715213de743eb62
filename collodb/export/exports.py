"""`export`: the index's terms and relations, in the formats that other systems load."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import orjson
import pyarrow.compute as pc

from collodb.errors import UsageError
from collodb.export import outputs
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.terms import keyphrases, terms

KINDS = ("matrix", "synonyms", "elasticsearch", "phrases", "parquet")

_OPTIONS = {
    "limit": ("matrix", "synonyms", "elasticsearch", "phrases"),
    "min_freq": ("matrix", "synonyms", "elasticsearch", "phrases"),
    "threshold": ("synonyms", "phrases"),
    "values": ("matrix",),
    "index": ("elasticsearch",),
    "field": ("elasticsearch",),
    "since": ("elasticsearch",),
    "upsert": ("elasticsearch",),
    "delete": ("elasticsearch",),
    "relation": ("parquet",),
}


@dataclass(frozen=True)
class Export:
    """The options of `export`. Those that are None have a default for each kind."""

    kind: str
    output: Path | None
    limit: int | None
    min_freq: int | None
    threshold: float | None
    values: str | None
    index: str | None
    field: str | None
    since: int | None
    upsert: bool | None
    delete: bool | None
    relation: Sequence[str] | None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise UsageError(f"Cannot export {self.kind!r}. Choose from: {', '.join(KINDS)}.")
        for name, kinds in _OPTIONS.items():
            if getattr(self, name) is not None and self.kind not in kinds:
                option = name.replace("_", "-")
                raise UsageError(f"--{option} is for {', '.join(kinds)}, not for {self.kind}.")
        if self.output is None and self.kind in ("matrix", "parquet"):
            example = "matrix.npz" if self.kind == "matrix" else "FOLDER"
            raise UsageError(f"Say where to write it: --output {example}.")
        if self.values not in (None, "weight", "freq"):
            raise UsageError(f"--values must be weight or freq, not {self.values!r}.")
        if (self.limit or 0) < 0 or (self.since or 0) < 0:
            raise UsageError("--limit and --since must be 0 or more.")
        if self.min_freq is not None:
            terms.require_floor(self.min_freq)


@dataclass(frozen=True)
class Exported:
    """What an export wrote."""

    commit: int
    """The index's last commit: the `since` of the next export."""
    files: list[Path]
    text: str | None = None
    """The content, if there was no `output` to write it to."""


def export(session: Session, options: Export) -> Exported:
    commit, output = session.row("terms/corpus")["commit"], options.output
    if options.since is not None and options.since > commit:
        raise UsageError(f"--since {options.since} is past the last commit, which is {commit}.")
    if output is not None and options.kind == "parquet":
        return Exported(commit, _parquet(session, output, options.relation))
    if output is not None and options.kind == "matrix":
        return Exported(commit, _matrix(session, output, options))
    if options.kind == "elasticsearch":
        lines = _bulk(session, options)
    else:
        threshold = terms.THRESHOLD if options.threshold is None else options.threshold
        phrases = terms.phrase_list(session, options.min_freq or terms.MIN_FREQ, threshold)
        lines = map(
            _synonym if options.kind == "synonyms" else str, phrases[: options.limit or None]
        )
    if output is None:
        return Exported(commit, [], "".join(line + "\n" for line in lines))
    with _whole(session, output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(line + "\n" for line in lines)
    return Exported(commit, [output])


@contextmanager
def _whole(session: Session, path: Path) -> Iterator[Path]:
    """A path to write to, so that a failed export leaves the last one as it was."""
    outputs.guard(path, session.path)
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}. Give --output a file in a folder that exists.")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _synonym(phrase: str) -> str:
    """A rule that maps a phrase to itself too, which keeps its words searchable."""
    escaped = re.sub(r"[\\,=#]", r"\\\g<0>", phrase)
    return f"{escaped} => {escaped}, {escaped.replace(' ', '_')}"


def _bulk(session: Session, options: Export) -> Iterable[str]:
    changes = session.table("export/changes", since=options.since)
    present = changes.filter(pc.is_valid(changes["doc"]))["doc_id"].to_pylist()
    limit = keyphrases.LIMIT if options.limit is None else options.limit
    rows = keyphrases.of_documents(session, present, options.min_freq or 1, limit)
    found = defaultdict(list)
    for doc_id, term in zip(rows["doc_id"].to_pylist(), rows["term"].to_pylist(), strict=True):
        found[doc_id].append(term)
    for doc_id, doc in zip(changes["doc_id"].to_pylist(), changes["doc"].to_pylist(), strict=True):
        target = ({"_index": options.index} if options.index else {}) | {"_id": doc_id}
        if doc is None and options.delete:
            yield orjson.dumps({"delete": target}).decode()
            continue
        change = {"doc": {options.field or "keyphrases": found[doc_id]}}
        upsert = {"doc_as_upsert": True} if options.upsert and doc is not None else {}
        yield orjson.dumps({"update": target}).decode()
        yield orjson.dumps(change | upsert).decode()


def _matrix(session: Session, output: Path, options: Export) -> list[Path]:
    from scipy import sparse

    cells = keyphrases.of_documents(session, None, options.min_freq or 2, options.limit)
    labels = {
        "doc_id": session.table("search/search_documents")["doc_id"].combine_chunks().sort(),
        "term": pc.unique(cells["term"]).sort(),
    }
    places = tuple(pc.index_in(cells[name], known).to_numpy() for name, known in labels.items())
    shape = tuple(map(len, labels.values()))
    matrix = sparse.csr_matrix((cells[options.values or "weight"].to_numpy(), places), shape)
    beside = output.with_suffix(".labels.json")
    with _whole(session, output) as draft, _whole(session, beside) as labels_draft:
        with draft.open("wb") as file:
            sparse.save_npz(file, matrix)
        labels_draft.write_bytes(orjson.dumps({k: v.to_pylist() for k, v in labels.items()}))
    return [output, beside]


def _parquet(session: Session, folder: Path, wanted: Sequence[str] | None) -> list[Path]:
    known = session.table("export/relations")["name"].to_pylist()
    if unknown := set(wanted or ()) - set(known):
        raise UsageError(f"There is no relation {min(unknown)!r}. Choose from: {', '.join(known)}.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give --output a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    files = {name: folder / f"{name}.parquet" for name in wanted or known}
    for name, path in files.items():
        with _whole(session, path) as draft:
            parts = {
                "relation": statements.identifier(name),
                "path": statements.literal(str(draft)),
            }
            session.run("export/copy_parquet", parts)
    return list(files.values())
