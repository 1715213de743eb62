-- The n-gram counts, in three tiers. Words past the nth are 0.
-- Naming a column's compression spares DuckDB trying the others.
-- One row an n-gram, as of the last full merge.
create or replace table _collodb.base (
    n integer not null using compression rle,
    w1 integer not null,
    w2 integer not null using compression bitpacking,
    w3 integer not null default 0,
    w4 integer not null default 0,
    w5 integer not null default 0,
    freq integer not null using compression bitpacking,
    doc_freq integer not null using compression bitpacking
);

-- Counts that stand in for those of `base` and of earlier runs, beside what those had.
create or replace table _collodb.recent (
    run integer not null,
    n integer not null,
    w1 integer not null,
    w2 integer not null,
    w3 integer not null,
    w4 integer not null,
    w5 integer not null,
    freq integer not null,
    doc_freq integer not null,
    old_freq integer not null,
    old_doc_freq integer not null
);

-- Signed changes that are still to be added to the other two.
create or replace table _collodb.pending (
    n integer not null using compression rle,
    w1 integer not null,
    w2 integer not null using compression bitpacking,
    w3 integer not null default 0,
    w4 integer not null default 0,
    w5 integer not null default 0,
    freq integer not null using compression bitpacking,
    doc_freq integer not null using compression bitpacking
);

-- A ledger is a table NAME_runs of signed rows, in runs that are each sorted by their keys.
-- One row a run.
create table _collodb.runs (
    ledger varchar not null,
    run integer not null,
    size bigint not null
);

-- How often a word occurs in a document. The rows of a removed document wait for a merge.
create table _collodb.postings_runs (
    run integer not null using compression rle,
    word integer not null using compression rle,
    doc bigint not null using compression bitpacking,
    freq integer not null using compression bitpacking
);

-- How often a counted word had each form, lemma and tag.
create table _collodb.analyses_runs (
    run integer not null,
    word integer not null,
    form integer not null,
    lemma integer not null,
    tag integer not null,
    freq bigint not null
);

-- How often some language's function word occurs in the documents of each language.
create table _collodb.word_languages_runs (
    run integer not null,
    word integer not null,
    language varchar,
    freq bigint not null
);

-- How often an n-gram ends or begins with another language's function word, and with none of its
-- own document's: "car park" in English.
create table _collodb.open_phrases_runs (
    run integer not null,
    w1 integer not null,
    w2 integer not null,
    w3 integer not null,
    w4 integer not null,
    w5 integer not null,
    freq bigint not null
);
