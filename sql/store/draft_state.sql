-- This changes if another writer commits, or takes the merge over.
select
    (select max(commit) from _collodb.commits) as commit,
    (select count(*) from duckdb_tables() where table_name = $name) as drafts;
