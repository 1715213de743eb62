-- The arriving rows that are anything but the only text for a new id, beside what the index holds.
with known as (
    select
        place,
        doc,
        held.sources,
        held.metadata::varchar as metadata,
        held.digest,
        held.text_digest,
        held.stamp,
        editors,
        doc is null and doc_id in (
            select doc_id
            from incoming, (select distinct salt from _collodb.forgotten)
            where sha256(salt || doc_id) in (select hash from _collodb.forgotten)
        ) as is_forgotten,
        origin = 'stream' or coalesce(list_has_all(held.sources, incoming.sources), true) as is_held,
        is_held and kind < 2 and (is_stale or (
            is_plain
            and incoming.digest is not distinct from held.digest
            and incoming.stamp is not distinct from nullif(held.stamp, $inherited)
        )) as is_idle
    from incoming
    left join (from _collodb.documents semi join incoming using (doc_id)) as held using (doc_id)
    left join (
        select doc_id, list(source) as editors
        from _collodb.mentions
        semi join incoming using (doc_id)
        group by doc_id
    ) using (doc_id)
    where doc is not null or editors is not null or is_stale or not is_plain or is_forgotten
)

select * exclude (is_held) from known order by place;
