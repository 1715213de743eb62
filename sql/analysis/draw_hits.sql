-- The document of each hit `wanted`, and its number there. Hits count from 0, in the order of the
-- documents' ids.
create or replace temp table drawn as
select doc, number - earlier + 1 as nth
from wanted
asof join (
    select doc, (sum(freq) over (order by doc_id) - freq)::bigint as earlier
    from temp.frequencies join _collodb.documents using (doc)
) on number >= earlier;
