select distinct unnest(sources) as source from _collodb.documents;
