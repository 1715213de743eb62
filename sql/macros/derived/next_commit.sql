create or replace macro _collodb.next_commit() as
    (select coalesce(max(commit), 0) + 1 from _collodb.commits);
