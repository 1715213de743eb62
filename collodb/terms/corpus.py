"""What the ranking of terms needs to know of the corpus as a whole."""

from typing import NamedTuple

from collodb.storage.session import Session


class Corpus(NamedTuple):
    documents: int
    tokens: int
    count_floor: int
    """The count from which a phrase is known, when keyphrases are weighed."""
    term_floor: int
    """How often a term must occur, unless the user says."""
    languages: dict[str | None, str]
    """For each language that was detected, the one in force."""


def load(session: Session) -> Corpus:
    rows = session.rows("terms/statistics")
    sizes = (rows[0][name] for name in ("all_documents", "all_tokens", "count_floor", "term_floor"))
    documents, tokens, count_floor, term_floor = sizes
    languages = {row["detected"]: row["language"] for row in rows}
    return Corpus(documents, tokens, count_floor, term_floor, languages)
