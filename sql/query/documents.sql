-- One row a chosen document, the latest first.
select doc_id, sources[1] as source, tokens, commit, metadata, count(*) over () as hits
from _collodb.documents
semi join temp.chosen using (doc)
order by commit desc, doc_id
limit $limit;
