-- The ids of the documents `wanted`, in order. postings.sql explains the form of the test.
select doc_id
from _collodb.documents
where doc in (from (select unnest(list(doc)) as doc from wanted) where doc >= 0)
order by doc;
