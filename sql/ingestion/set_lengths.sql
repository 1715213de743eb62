update _collodb.documents
set tokens = lengths.tokens, language = lengths.language
from lengths
where documents.doc = lengths.doc;
