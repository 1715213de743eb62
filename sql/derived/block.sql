select doc, sentence, words, forms {text}
from _collodb.sentences
where doc between $low and $high
    and doc in (select doc from {documents} where doc between $low and $high);
