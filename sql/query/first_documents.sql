-- The first of the documents `$within`, by their ids.
create or replace temp table first_documents as
select doc
from _collodb.documents
where doc in (select doc from query_table($within))
order by doc_id
limit $size;
