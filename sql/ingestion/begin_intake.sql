create or replace temp table seen (
    ord bigint,
    doc_id varchar,
    source varchar,
    line bigint,
    digest ubigint,
    text_digest blob,
    is_unnamed boolean
);
