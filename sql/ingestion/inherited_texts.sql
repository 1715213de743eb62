with chosen as (from _collodb.documents where doc in (select unnest($docs)))

select doc, text, chosen.metadata::varchar as metadata
from _collodb.texts_of('chosen')
join chosen using (doc_id);
