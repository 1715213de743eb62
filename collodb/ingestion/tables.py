"""Ingesting the rows of a query on a database."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from collodb.ingestion.arrivals import arrive
from collodb.ingestion.feed import Visit
from collodb.ingestion.job import Ingest
from collodb.sources.batch import Batch, ReadOptions
from collodb.sources.databases import Query


def ingest_query(
    ingest: Ingest, query: Query, options: ReadOptions, sync: bool, reread: bool
) -> None:
    feed, source = ingest.feed, query.source
    if ingest.exists:
        with ingest.session.reading():
            feed.load(ingest.session, ingest.rules)
    state = None
    if (mark := feed.marks.get(source)) and mark.id_prefix == ingest.rules.id_prefix:
        must_go_back = reread or mark.has_gaps or (sync and mark.has_removals)
        state = None if must_go_back else mark.state
    feed.visits[source] = Visit(is_synced=True, state=state)
    if sync:
        feed.sync.name(source)
    batches = query.read(options, state)
    if sync and state:
        batches = _with_other_ids(ingest, query, options, batches)
    ingest.run(arrive(batches, ingest.settings.keep_markup))


def _with_other_ids(
    ingest: Ingest, query: Query, options: ReadOptions, changed: Iterator[Batch]
) -> Iterator[Batch]:
    """A cursor cannot show deletions, so the ids of the unchanged rows are fetched too."""
    id_field = None
    for batch in changed:
        id_field = id_field or batch.id_field
        yield batch
    if id_field is None:
        yield from query.read(options)
        return
    for ids in query.ids(id_field):
        prefixed = pc.binary_join_element_wise(ingest.rules.id_prefix, pa.array(ids, "string"), "")
        ingest.session.execute(
            "insert into temp.seen by name select *, $source as source, false as is_patch from ids",
            ids=pa.table({"doc_id": prefixed}),
            source=query.source,
        )
