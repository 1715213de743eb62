-- Each document that some of the sources in `reread` have stopped holding.
create or replace temp table dropped as
with lost as (
    select doc, list(source) as lost
    from (select doc, doc_id, tokens, unnest(sources) as source from _collodb.documents) as held
    join reread using (source)
    -- A row without text holds only the empty document that it made.
    anti join temp.seen
        on seen.doc_id = held.doc_id and seen.source = held.source and (not is_patch or tokens = 0)
    where starts_with(doc_id, id_prefix)
    group by doc
)

select
    doc,
    doc_id,
    lost,
    sources[1] in lost as has_lost_origin,
    list_has_all(lost, sources)
        and doc_id not in (select doc_id from temp.seen where not is_patch) as is_gone
from lost
join _collodb.documents using (doc);

select doc, is_gone, has_lost_origin and not is_gone as has_reverted from temp.dropped;
