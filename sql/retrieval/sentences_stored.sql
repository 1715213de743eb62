select doc_id, sentence, words
from _collodb.sentences
join _collodb.documents using (doc)
where {filter}
