update _collodb.documents set tokens = lengths.tokens from lengths where documents.doc = lengths.doc;
