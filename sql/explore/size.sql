select coalesce(sum(tokens), 0)::bigint as tokens from _collodb.documents;
