select
    (select coalesce(sum(tokens), 0)::bigint from _collodb.documents) as tokens,
    _collodb.next_commit() - 1 as commit;
