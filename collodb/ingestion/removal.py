"""Taking documents out, with their counts, in one commit."""

from collections.abc import Sequence

import pyarrow as pa

from collodb.derived import commit, kinds
from collodb.derived.workers import Workers
from collodb.errors import CollodbError, UsageError
from collodb.ingestion.summary import Summary
from collodb.query import conditions
from collodb.storage.session import Session


def remove(
    session: Session, ids: Sequence[str] | None, where: str | None, dry_run: bool
) -> Summary:
    if (ids is None) == (where is None):
        raise UsageError("Give either the ids of the documents to remove, or --where.")
    workers, summary = Workers(), Summary(dry_run=dry_run)
    with workers.running(session):
        with session.reading() if dry_run else session.writing():
            if where is not None:
                conditions.choose(session, where, "leaving")
            else:
                summary.skipped = _choose_ids(session, ids or [])
            summary.removed = session.row("ingestion/count_leaving")["documents"]
            if summary.removed and not dry_run:
                commit.delete(session, workers)
                summary.commit = commit.finish(session, workers, removed=summary.removed)
        if not dry_run:
            kinds.settle(session, workers)
    return summary


def _choose_ids(session: Session, ids: Sequence[str]) -> int:
    """Fill `leaving`, and say how many have left already: a removal can be run again."""
    absent = session.rows(
        "ingestion/choose_ids", ids=pa.table({"doc_id": pa.array(ids, pa.string())})
    )
    if unknown := [row["doc_id"] for row in absent if not row["was_removed"]]:
        shown = ", ".join(map(repr, unknown[:5])) + (", ..." if len(unknown) > 5 else "")
        raise CollodbError(
            f"The index has no document {shown}, so nothing was removed. "
            'To list the ids: collodb query INDEX "from documents"'
        )
    return len(absent)
