select distinct unnest(json_keys(metadata)) as field from _collodb.documents order by field;
