create or replace table _collodb.commits (
    commit bigint not null,
    committed_at timestamp not null,
    added bigint not null,
    replaced bigint not null,
    removed bigint not null,
    -- The highest `doc` given out so far. No number is used twice.
    last_doc bigint not null
);

create or replace table _collodb.documents (
    doc bigint not null,
    doc_id varchar not null,
    -- Every source that was seen to hold the document.
    sources varchar[] not null,
    tokens bigint not null,
    -- As detected, whatever is pinned; null without evidence.
    language varchar,
    metadata json not null,
    -- XXH3 of the text with the metadata, and of the text alone.
    digest ubigint not null,
    text_digest blob not null using compression uncompressed,
    -- The size and times of its file, by which an unchanged file is skipped unread.
    stamp varchar,
    commit bigint not null
);

-- The ids that have left, for exports that follow changes.
create or replace table _collodb.removals (
    doc_id varchar not null,
    commit bigint not null
);
