"""Taking documents out, with their counts, in one commit; and keeping them out."""

import secrets
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from collodb.derived import commit, kinds
from collodb.derived.workers import Workers
from collodb.errors import CollodbError, UsageError, listing, no_document
from collodb.ingestion.aside import is_large
from collodb.ingestion.summary import Summary, reporting
from collodb.query import conditions
from collodb.storage.session import Session


def remove(
    path: Path,
    wait: float,
    ids: Sequence[str] | None,
    where: str | None,
    forget: bool,
    missing_ok: bool,
    dry_run: bool,
) -> Summary:
    if (ids is None) == (where is None):
        raise UsageError("Give either the ids of the documents to remove, or --where.")
    workers, named = Workers(), _table(ids or [])
    with (
        reporting(Summary(dry_run=dry_run)) as summary,
        Session(path, wait) as session,
        workers.running(session),
    ):
        with session.reading() if dry_run else session.reserved():
            step = Summary()
            if where is not None:
                conditions.choose(session, where, "leaving")
            else:
                step.skipped = _choose_ids(session, named, missing_ok)
            step.removed, tokens = session.row("ingestion/count_leaving").values()
            step.forgotten = (step.removed + step.skipped) * forget
            if dry_run or not (step.removed or step.forgotten):
                summary.include(step)
                return summary
            with session.writing(aside=is_large(path, tokens)):
                session.run("ingestion/note_removals", ids=named)
                if step.removed:
                    commit.delete(session, workers)
                    step.commit = commit.finish(session, workers, removed=step.removed)
                if forget:
                    session.run("ingestion/forget", salt=secrets.token_hex(16))
                session.on_commit(partial(summary.include, step))
        kinds.settle(session, workers)
    return summary


def unforget(session: Session, ids: Sequence[str]) -> None:
    if not ids:
        raise UsageError("Give the ids that may be ingested again.")
    with session.writing():
        if unknown := session.table("ingestion/unforget", ids=_table(ids))["doc_id"].to_pylist():
            raise CollodbError(
                f"The index has not forgotten {listing(unknown)}, so nothing was changed. "
                "Give each id exactly as the index had it, with any --id-prefix."
            )


def _choose_ids(session: Session, ids: pa.Table, missing_ok: bool) -> int:
    """Fill `leaving`, and say how many are not there: a removal can be run again."""
    absent = session.rows("ingestion/choose_ids", ids=ids)
    if not missing_ok and (unknown := [row["doc_id"] for row in absent if not row["was_removed"]]):
        raise no_document(unknown, "To go on without it, give --missing-ok.")
    return len(absent)


def _table(ids: Sequence[str]) -> pa.Table:
    return pa.table({"doc_id": pa.array(ids, pa.string())})
