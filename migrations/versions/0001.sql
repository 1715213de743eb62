create schema if not exists _collodb;

-- One row.
create table _collodb.settings (
    max_n integer not null,
    keep_case boolean not null,
    normalize varchar,
    language varchar,
    -- Where file ids start: as it was at creation, and as seen from the index's folder.
    root varchar not null,
    relative_root varchar not null,
    text_fields varchar[] not null,
    id_field varchar,
    -- The user's list in place of the language's, and the words added to either.
    stopwords varchar[],
    extra_stopwords varchar[] not null,
    -- A digest of the views, macros and stop lists that are installed.
    definitions varchar not null
);

create table _collodb.stop_lists (
    language varchar not null,
    word varchar not null
);

create table _collodb.commits (
    commit bigint not null,
    committed_at timestamp not null,
    added bigint not null,
    replaced bigint not null,
    removed bigint not null
);

create table _collodb.documents (
    doc bigint not null,
    doc_id varchar not null,
    -- Every source that was seen to hold the document.
    sources varchar[] not null,
    tokens bigint not null,
    metadata json not null,
    -- XXH3 of the text with the metadata, and of the text alone.
    digest ubigint not null,
    text_digest blob not null,
    -- The size and times of its file, by which an unchanged file is skipped unread.
    stamp varchar,
    commit bigint not null
);

-- The ids that have left, for exports that follow changes.
create table _collodb.removals (
    doc_id varchar not null,
    commit bigint not null
);

-- A document's sentences in order. In `words`, 0 stands for punctuation and ends each sentence.
create table _collodb.sentences (
    doc bigint not null,
    sentence integer not null,
    words integer[] not null,
    forms integer[],
    text varchar not null using compression zstd
);

-- The vocabulary and its counts. `label` is how a stem is shown.
create table _collodb.words (
    id integer not null,
    word varchar not null,
    label varchar,
    is_number boolean not null,
    -- Whether any language has it on its stop list.
    is_listed boolean not null,
    freq bigint not null,
    doc_freq bigint not null
);
insert into _collodb.words values (0, '', null, false, false, 0, 0);

-- How often a stem or lemma was spelt as each form.
create table _collodb.spellings (
    word integer not null,
    form integer not null,
    freq bigint not null
);

-- The n-gram counts, in three tiers. Words past the nth are 0.
-- One row an n-gram, as of the last compaction.
create table _collodb.base (
    n integer not null,
    w1 integer not null,
    w2 integer not null,
    w3 integer not null,
    w4 integer not null,
    w5 integer not null,
    freq bigint not null,
    doc_freq bigint not null
);

-- Counts that stand in for those of `base`, beside what `base` has.
create table _collodb.recent (
    n integer not null,
    w1 integer not null,
    w2 integer not null,
    w3 integer not null,
    w4 integer not null,
    w5 integer not null,
    freq bigint not null,
    doc_freq bigint not null,
    base_freq bigint not null,
    base_doc_freq bigint not null
);

-- Signed changes that are still to be added to the other two.
create table _collodb.pending (
    n integer not null,
    w1 integer not null,
    w2 integer not null,
    w3 integer not null,
    w4 integer not null,
    w5 integer not null,
    freq bigint not null,
    doc_freq bigint not null
);
