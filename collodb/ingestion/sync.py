"""Finding the documents that their sources have stopped holding."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from collodb.errors import ConflictError, SourceError
from collodb.ingestion.identity import Rules
from collodb.storage.session import Session


@dataclass
class Sync:
    """Without `places` it only takes out a file's lines when it is read whole, and the reverse."""

    places: dict[str, list[str]] = field(default_factory=dict)
    """The sources, present or gone, under each path that was named for syncing."""
    yes: bool = False
    reread: set[str] = field(default_factory=set)
    """The sources under those paths of which every row arrives."""
    gone: set[str] = field(default_factory=set)
    filled: set[str] = field(default_factory=set)
    """The sources that are known to hold documents."""
    doubtful: set[str] = field(default_factory=set)
    """The sources with rows that could not be read."""
    shapes: set[tuple[str, bool]] = field(default_factory=set)
    """Each file that has given documents before, and whether as a whole."""
    misread: set[int] = field(default_factory=set)
    """The `doc`s of format 1 that give way to today's reading of their files."""
    has_reverted: bool = False
    """Whether a document has lost the source of its version, and may need that of another."""
    _reshaped: set[str] = field(default_factory=set)
    _since: int = 0

    @property
    def is_possible(self) -> bool:
        return bool(self.reread or self.gone or self._reshaped)

    def begin(self, session: Session) -> None:
        """What a path had given is judged by the commits so far."""
        if self.places and not self._since:
            self._since = session.execute("select _collodb.next_commit()")[0][0].as_py()

    def name(self, source: str) -> None:
        """Sync with one source that is no file."""
        self.places[source] = [source]
        self.reread.add(source)

    def note(self, sources: Iterable[str], are_whole: bool) -> None:
        """These sources have given documents."""
        for source in sources:
            self.filled.add(source)
            if (source, not are_whole) in self.shapes:
                self._reshaped.add(source)

    def covers(self, source: str) -> bool:
        return source in self.reread and source not in self.doubtful

    def plan(self, session: Session, rules: Rules) -> pa.Table | None:
        """Each `doc` that loses a source, and whether it `is_gone`. None if there is none."""
        for place, sources in self.places.items():
            if self.filled.isdisjoint(sources) and self.doubtful.isdisjoint(sources):
                raise SourceError(
                    f"{place} holds no documents, so --sync will not empty it. "
                    "To take its documents out, use `collodb remove --where`."
                )
        # Python's documents have no path, so a prefix is all that keeps two sets of them apart.
        prefixes = dict.fromkeys(self._reshaped, rules.id_prefix) | {
            source: rules.id_prefix if source == "python" else ""
            for source in (self.reread | self.gone) - self.doubtful
        }
        if not prefixes:
            return None
        reread = pa.table({"source": list(prefixes), "id_prefix": list(prefixes.values())})
        dropped = session.table("ingestion/sync_plan", reread=reread)
        if len(dropped) and self.places and not (self.yes or rules.dry_run):
            self._require_minority(session)
        self.has_reverted = any(dropped["has_reverted"].to_numpy())
        return dropped or None

    def _require_minority(self, session: Session) -> None:
        pairs = [(place, source) for place, sources in self.places.items() for source in sources]
        named = pa.table(list(zip(*pairs, strict=True)), names=["place", "source"])
        given = {"named": named, "since": self._since, "misread": list(self.misread)}
        for row in session.rows("ingestion/sync_shares", **given):
            raise ConflictError(
                f"--sync would remove {row['leaving']:,} of the {row['held']:,} documents from "
                f"{row['place']}. If that is right, add --yes."
            )
