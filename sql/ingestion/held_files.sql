-- For each file named that has given documents: whether as a whole, in parts, or both.
with held as materialized (
    select doc_id, source, stamp, stamp = new_stamp as has_stamp
    from (select doc_id, stamp, unnest(sources) as source from _collodb.documents)
    join files using (source)
)

select
    source,
    bool_or(is_whole) as is_whole,
    bool_or(not is_whole) as has_parts,
    bool_or(is_whole and has_stamp) as is_untouched,
    bool_or(stamp = $inherited) as is_inherited
from (select *, doc_id = $id_prefix || source as is_whole from held)
-- A whole file under another prefix is another document.
where starts_with(doc_id, $id_prefix) and (is_whole or not ends_with(doc_id, source))
group by source;
