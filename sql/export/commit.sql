select _collodb.next_commit() - 1 as commit;
