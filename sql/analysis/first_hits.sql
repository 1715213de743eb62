-- The first hits in the order of the documents' ids.
select doc_id, hits.*
from temp.hits
join _collodb.documents using (doc)
order by doc_id, sentence, position, hits
limit $limit;
