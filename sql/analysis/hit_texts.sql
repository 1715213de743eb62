select doc, sentence, text
from _collodb.sentences
semi join wanted using (doc, sentence)
where {filter}
order by doc, sentence;
