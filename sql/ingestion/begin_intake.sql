-- The rows of this ingest's earlier commits.
create or replace temp table seen (
    doc_id varchar,
    source varchar,
    line bigint,
    digest ubigint,
    is_unnamed boolean,
    is_patch boolean,
    is_stale boolean
);
