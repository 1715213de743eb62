create or replace macro _collodb.next_doc() as
    (select coalesce(max(last_doc), 0) + 1 from _collodb.commits);
