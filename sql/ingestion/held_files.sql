-- For each file named that has given documents: whether as a whole, in parts, or both.
select
    source,
    bool_or(is_whole) as is_whole,
    bool_or(not is_whole) as has_parts,
    bool_or(is_whole and stamp = files.new_stamp) as is_untouched
from (
    select source, stamp, doc_id = $id_prefix || source as is_whole
    from (select doc_id, stamp, unnest(sources) as source from _collodb.documents)
    where starts_with(doc_id, $id_prefix) and (is_whole or not ends_with(doc_id, source))
)
join files using (source)
group by source;
