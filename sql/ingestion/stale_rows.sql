-- For each arriving row, whether an earlier ingest has dealt with it for good.
-- An old row counts again if it fills a gap, or if it follows a new row for its id, which it
-- outranks. The rows without ids of a renamed file get new ids under --sync.
with ranked as (
    select doc_id, min(place) as first_place
    from (
        select doc_id, place from incoming where not is_old or (is_unnamed and $sync)
        union all
        select doc_id, place from incoming semi join _collodb.gaps using (source, doc_id)
        union all
        select doc_id, -1 from temp.seen semi join incoming using (doc_id) where not is_stale
    )
    group by doc_id
)

select is_old and coalesce(first_place > place, true) as is_stale
from incoming
left join ranked using (doc_id)
order by place;
