-- How far each file of rows, or each query, has been read.
create table _collodb.bookmarks (
    source varchar not null,
    -- The reader's own note of its place.
    state varchar not null,
    -- The rows up to there, and the index's last commit at that time.
    rows_read bigint not null,
    commit bigint not null,
    -- The options under which those rows were taken.
    id_prefix varchar not null,
    -- Whether the source is known to hold every document that names it.
    is_synced boolean not null
);

-- Rows that lie before a bookmark, and that an ingest may have to go back for.
create table _collodb.gaps (
    source varchar not null,
    doc_id varchar not null,
    -- 'removed' by hand, left out as a 'duplicate' of the text with this digest, or 'wanted'.
    reason varchar not null,
    text_digest blob
);

-- The ids that no ingest may add, each as the SHA-256 of the salt followed by the id.
create table _collodb.forgotten (
    salt varchar not null,
    hash varchar not null,
    -- The commit that removed the document, if this index ever held it.
    commit bigint
);

-- The ids that a file has deleted or patched. Their documents do not name it as a source.
create table _collodb.mentions (
    source varchar not null,
    doc_id varchar not null
);
