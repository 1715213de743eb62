-- One row.
create or replace table _collodb.settings (
    max_n integer not null,
    keep_case boolean not null,
    normalize varchar,
    -- The languages that are pinned, between commas.
    language varchar,
    keep_markup boolean not null,
    distinct_sentences boolean not null,
    annotate varchar,
    -- Where file ids start: as it was at creation, and as seen from the index's folder.
    root varchar not null,
    relative_root varchar not null,
    text_fields varchar[] not null,
    id_field varchar,
    -- The type that is pinned for each field, as a JSON object.
    field_types varchar not null,
    -- The user's list in place of the language's, and the words added to either.
    stopwords varchar[],
    extra_stopwords varchar[] not null,
    -- A digest of the views, macros and stop lists that are installed.
    definitions varchar not null
);

create or replace table _collodb.stop_lists (
    language varchar not null,
    word varchar not null
);
