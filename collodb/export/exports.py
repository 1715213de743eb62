"""`export`: the index's terms and relations, in the formats that other systems load."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from collodb.errors import UsageError
from collodb.export import outputs, synonyms
from collodb.ingestion.stored import gather_texts
from collodb.storage import statements
from collodb.storage.session import Session
from collodb.terms import keyphrases, terms

KINDS = ("matrix", "synonyms", "elasticsearch", "phrases", "parquet")
MAX_ID = 512

_log = logging.getLogger(__name__)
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
        if self.output and self.kind != "parquet" and self.output.is_dir():
            raise UsageError(f"{self.output} is a folder. Give --output a file.")

    def files(self) -> list[Path]:
        """What it may write over."""
        if self.output is None:
            return []
        if self.kind == "parquet":
            return [self.output, *self.output.glob("*.parquet")]
        beside = [self.output.with_suffix(".labels.json")] if self.kind == "matrix" else []
        return [self.output, *beside]


@dataclass(frozen=True)
class Exported:
    """What an export wrote."""

    commit: int
    """The index's last commit: the `since` of the next export."""
    files: list[Path]
    text: str | None = None
    """The content, if there was no `output` to write it to."""

    def __str__(self) -> str:
        return f"Wrote {', '.join(map(str, self.files)) or 'it'} as of commit {self.commit}."


def export(session: Session, options: Export) -> Exported:
    commit, output = session.row("export/commit")["commit"], options.output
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
        lines = phrases = phrases[: options.limit or None]
        if options.kind == "synonyms":
            lines = synonyms.rules(_spellings(session, phrases))
    if output is None:
        return Exported(commit, [], "".join(line + "\n" for line in lines))
    with outputs.replacing(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(line + "\n" for line in lines)
    return Exported(commit, [output])


def _spellings(session: Session, phrases: list[str]) -> Iterator[tuple[str, str]]:
    """Each phrase, as itself and after each elided word that the corpus has before it.

    To Lucene, l'état is one token, and so no start for a rule about "état civil".
    """
    rows = session.table("export/elided", listed=pa.table({"phrase": pa.array(phrases, "string")}))
    elided = dict(zip(*rows.to_pydict().values(), strict=True))
    return ((s, phrase) for phrase in phrases for s in (phrase, *elided.get(phrase, ())))


def _require_short(ids: pa.ChunkedArray) -> None:
    """One long id would make Elasticsearch refuse the whole request."""
    if len(long := ids.filter(pc.greater(pc.binary_length(ids), MAX_ID))):
        raise UsageError(
            f"Elasticsearch takes ids of up to {MAX_ID} bytes, and {len(long):,} are longer, such "
            f"as {long[0].as_py()[:60]!r}…. Ingest with a shorter --id-field, or leave them out "
            f'with --where "strlen(doc_id) <= {MAX_ID}".'
        )


def _bulk(session: Session, options: Export) -> Iterable[str]:
    changes = session.table("export/changes", since=options.since)
    present = changes.filter(pc.is_valid(changes["doc"]))["doc_id"]
    _require_short(present)
    # A removed id that is too long was never sent.
    changes = changes.filter(pc.less_equal(pc.binary_length(changes["doc_id"]), MAX_ID))
    if forgotten := session.row("export/forgotten", since=options.since)["documents"]:
        _log.warning(
            "`remove --forget` has erased the ids of %s since commit %d, so this export cannot "
            "delete them. Delete them from the search engine yourself.",
            f"{forgotten:,} documents" if forgotten > 1 else "1 document",
            options.since,
        )
    limit = keyphrases.LIMIT if options.limit is None else options.limit
    rows = keyphrases.of_documents(session, present.to_pylist(), options.min_freq or 1, limit)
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

    found = keyphrases.of_documents(session, None, options.min_freq or 2, options.limit)
    cells = session.table("export/columns", cells=found)
    labels = {
        "doc_id": session.execute("select doc_id from _collodb.documents")[0].sort(),
        "term": pc.unique(cells["term"]).sort(),
    }
    places = tuple(pc.index_in(cells[name], known).to_numpy() for name, known in labels.items())
    shape = tuple(map(len, labels.values()))
    matrix = sparse.csr_matrix((cells[options.values or "weight"].to_numpy(), places), shape)
    _, beside = options.files()
    with outputs.replacing(output) as draft, outputs.replacing(beside) as labels_draft:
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
    # With a row for each word of the text, `tokens` would dwarf all the others.
    names = wanted or [name for name in known if name != "tokens"]
    files = {name: folder / f"{name}.parquet" for name in names}
    for name, path in files.items():
        with outputs.replacing(path) as draft:
            view, file = f"main.{statements.identifier(name)}", statements.literal(str(draft))
            relation = _texts(session) if name == "texts" else view
            session.execute(f"copy (from {relation}) to {file} (format parquet, compression zstd)")
    return list(files.values())


def _texts(session: Session) -> str:
    """With any ready-made tokens, which cutting the text again would not give back."""
    texts = gather_texts(session)
    if not session.execute("select 1 from _collodb.sentences where starts is not null limit 1"):
        return texts
    session.run("export/begin_tokens")
    for bounds in session.rows("ingestion/text_ranges"):
        session.run("export/gather_tokens", **bounds)
    return f"{texts} left join temp.gathered_tokens using (doc_id)"
