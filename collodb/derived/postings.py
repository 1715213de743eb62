"""Which documents hold each word, and how often. `counts` writes them, out of its own sort."""

from collodb.derived.ledger import LARGE, SMALL, Ledger, outweighed
from collodb.derived.workers import Workers
from collodb.storage.session import Session


class Postings(Ledger):
    """A removal writes nothing here, as no reader finds the document's number again.

    A large run is never merged again, as a word costs only one look in each.
    """

    def settle(self, session: Session, workers: Workers, everything: bool) -> None:
        if everything:
            with session.writing():
                session.run("derived/drop_dead_postings")
        super().settle(session, workers, False)

    @property
    def _live(self) -> str:
        return f"(from {self._table} semi join _collodb.documents using (doc))"

    def _due(self, session: Session, everything: bool) -> int | None:
        runs = self._runs(session)
        closed = max((run for run, size in runs.items() if size >= LARGE), default=0)
        return outweighed({run: size for run, size in runs.items() if run > closed}, SMALL)


POSTINGS = Postings("postings", ("word", "doc"), ("freq",))
