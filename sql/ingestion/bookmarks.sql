-- Each bookmark, with whether there are rows before it to go back for.
with open_gaps as (
    select source, bool_or(reason = 'removed') as has_removals, bool_or(reason != 'removed') as has_gaps
    from _collodb.gaps
    left join (
        select distinct text_digest, true as is_held
        from _collodb.documents
        semi join _collodb.gaps using (text_digest)
    ) using (text_digest)
    where not ($dedupe and is_held is not null)
    group by source
)

select
    source,
    state,
    rows_read,
    commit,
    id_prefix,
    is_synced,
    coalesce(has_removals, false) as has_removals,
    coalesce(has_gaps, false) as has_gaps
from _collodb.bookmarks
left join open_gaps using (source);
