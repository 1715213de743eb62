-- N: all word tokens.
create or replace macro _collodb.total() as
    (select coalesce(sum(tokens), 0)::bigint from _collodb.documents);
