select doc, sentence, text
from _collodb.sentences
where doc in ({docs}) and doc * 4294967296 + sentence in ({sentences});
