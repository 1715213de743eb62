"""What an index remembers about how it counts and reads, and the making of a new one."""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from collodb.errors import ConflictError, StorageError, UsageError
from collodb.storage import drafts, schema
from collodb.storage.session import Session
from collodb.text import languages

if TYPE_CHECKING:
    from collodb.text.tokenizer import Tokenizer

MAX_N = 5


@dataclass(frozen=True)
class Settings:
    """The row of `_collodb.settings`."""

    max_n: int = 3
    keep_case: bool = False
    normalize: str | None = None
    language: str | None = None
    keep_markup: bool = False
    distinct_sentences: bool = False
    annotate: str | None = None
    root: str = ""
    relative_root: str = "."
    text_fields: list[str] = field(default_factory=list)
    id_field: str | None = None
    field_types: dict[str, str] = field(default_factory=dict)
    stopwords: list[str] | None = None
    extra_stopwords: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not 1 <= self.max_n <= MAX_N:
            raise UsageError(f"--max-n must be from 1 to {MAX_N}, not {self.max_n}.")
        if self.normalize not in (None, "stem", "lemma"):
            raise UsageError(f"--normalize must be stem, lemma or none, not {self.normalize!r}.")
        if self.normalize and not self.language:
            raise UsageError("--normalize needs --language, as in --language en.")
        languages.pinned(self.language)

    @classmethod
    def load(cls, session: Session) -> Self:
        row = session.execute("select * exclude (definitions) from _collodb.settings").to_pylist()[
            0
        ]
        return cls(**row | {"field_types": json.loads(row["field_types"])})

    def save(self, session: Session) -> None:
        session.run(
            "storage/save_settings", **asdict(self) | {"field_types": json.dumps(self.field_types)}
        )

    def changed(self, **wishes: Any) -> Self:
        """With each wish that is not None. "none" and "auto" clear their settings."""
        given = {name: wish for name, wish in wishes.items() if wish is not None}
        for name, clear in (("normalize", "none"), ("language", "auto"), ("annotate", "none")):
            if given.get(name) == clear:
                given[name] = None
        types = self.field_types | given.get("field_types", {})
        given["field_types"] = {name: kind for name, kind in types.items() if kind != "auto"}
        return replace(self, **given)

    def rooted(self, index_path: Path, root: str | os.PathLike[str] | None) -> Self:
        folder = Path(root or index_path.parent).resolve()
        if not folder.is_dir():
            raise UsageError(f"--root {root} is not a folder.")
        same_drive = folder.drive == index_path.drive
        relative = os.path.relpath(folder, index_path.parent) if same_drive else str(folder)
        return replace(self, root=str(folder), relative_root=relative)

    def require_same_counts(self, other: "Settings", remedy: str) -> None:
        if self.keep_markup != other.keep_markup:
            raise ConflictError(
                f"The index {'keeps' if self.keep_markup else 'strips'} markup, which is settled "
                "when it is made. For the other way, ingest the sources into a new index."
            )
        names = ["max_n", "keep_case", "normalize", "distinct_sentences", "annotate"]
        folds_turkish = {"tr" in languages.pinned(one.language) for one in (self, other)}
        if self.normalize or any(folds_turkish):
            names.append("language")
        for name in names:
            ours, theirs = getattr(self, name), getattr(other, name)
            if ours != theirs:
                option = "--" + name.replace("_", "-")
                raise ConflictError(
                    f"The index counts with {option} {str(ours).lower()}, "
                    f"not {str(theirs).lower()}. {remedy}"
                )

    def tokenizer(self) -> "Tokenizer":
        # With all that uses it, and in this thread: Ctrl-C can wedge an import in another.
        import collodb.text.encoding  # noqa: F401
        from collodb.text.tokenizer import Tokenizer

        return Tokenizer(self.keep_case, self.normalize, self.language)


def create(session: Session, settings: Settings) -> None:
    """Make the index unless it exists. It appears whole or not at all."""
    path = session.path
    if path.exists():
        return
    if not path.parent.is_dir():
        raise StorageError(f"Cannot create {path}: its folder does not exist.")
    with session.access.reserving():
        if path.exists():
            return
        with drafts.replacing(path) as draft, session.attached(draft) as catalog:
            session.use(catalog)
            session.cursor.begin()
            schema.create_tables(session.cursor)
            settings.save(session)
            schema.install(session.cursor)
            session.cursor.commit()
            session.cursor.checkpoint()
