-- One row a document of format 1, between two `doc`s.
select coalesce(text, '') as text, sources[1] as source, ends_with(doc_id, source) as is_file
from (from _collodb.documents where doc between $low and $high)
left join (
    select doc, string_agg(text, '' order by sentence) as text
    from _collodb.sentences
    where doc between $low and $high
    group by doc
) using (doc)
order by doc;
