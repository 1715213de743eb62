select doc_id, doc, sentence, position
from temp.found
join _collodb.documents using (doc)
order by doc_id, sentence, position
limit $limit;
