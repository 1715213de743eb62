select doc, doc_id, tokens from _collodb.documents order by doc;
