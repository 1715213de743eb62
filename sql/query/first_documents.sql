-- The first by id of the documents `$within` that have one of the words `anchor`.
create or replace temp table first_documents as
select doc
from _collodb.documents
where doc in (select doc from _collodb.postings_runs where word in (from anchor))
    and doc in (select doc from query_table($within))
order by doc_id
limit $size;
