select count(*) as documents, coalesce(sum(tokens), 0)::bigint as tokens from temp.leaving;
