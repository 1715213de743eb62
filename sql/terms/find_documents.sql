select doc, doc_id, tokens from _collodb.documents where doc_id in (select doc_id from wanted);
