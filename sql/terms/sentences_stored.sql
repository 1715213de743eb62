select doc_id, tokens, sentence, words
from _collodb.sentences
join _collodb.documents using (doc)
where {filter}
