delete from _collodb.postings_runs where doc not in (select doc from _collodb.documents);
