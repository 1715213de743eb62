"""What a change to the index did."""

from dataclasses import dataclass, field


@dataclass
class Summary:
    """Numbers of documents, unless noted. After a dry run, what would have happened."""

    added: int = 0
    replaced: int = 0
    skipped: int = 0
    removed: int = 0
    duplicates: int = 0
    """New documents whose text the index holds under another id; skipped under `dedupe`."""
    empty: int = 0
    """Added or replaced documents without text."""
    passed_over: int = 0
    """Files of other kinds, met in folders."""
    bad: list[str] = field(default_factory=list)
    """A message for each row or file that `skip_bad` left out."""
    text_fields: list[str] = field(default_factory=list)
    id_field: str | None = None
    commit: int | None = None
    """The last commit made, or None if nothing changed."""
    dry_run: bool = False

    def include(self, step: "Summary") -> None:
        for name in ("added", "replaced", "skipped", "removed", "duplicates", "empty"):
            setattr(self, name, getattr(self, name) + getattr(step, name))
        self.commit = step.commit or self.commit

    def __str__(self) -> str:
        counts = {name: getattr(self, name) for name in ("added", "replaced", "skipped", "removed")}
        line = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        notes = {
            "with the same text as another document": self.duplicates,
            "empty": self.empty,
            "bad, left out": len(self.bad),
            "files of other kinds passed over": self.passed_over,
        }
        parts = [line, *(f"{count:,} {note}" for note, count in notes.items() if count)]
        if self.text_fields:
            parts.append(f"text from {', '.join(self.text_fields)}")
            parts.append(f"ids from {self.id_field}" if self.id_field else "no id field")
        if self.commit:
            parts.append(f"commit {self.commit}")
        return ("Dry run: " if self.dry_run else "") + "; ".join(parts) + "."
