-- Documents as an ingest would present them.
select
    doc,
    'row' as origin,
    doc_id as id,
    sources[1] as source,
    sources,
    0::bigint as line,
    metadata::varchar as metadata,
    digest,
    text_digest,
    if(starts_with(stamp, 'parse:'), stamp, null) as stamp,
    tokens = 0 as is_empty
from _collodb.documents
order by doc;
