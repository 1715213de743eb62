-- Documents as an ingest would present them.
select
    'row' as origin,
    doc_id as id,
    sources[1] as source,
    0::bigint as line,
    metadata::varchar as metadata,
    digest,
    text_digest,
    tokens = 0 as is_empty
from _collodb.documents
where doc between $low and $high
order by doc;
