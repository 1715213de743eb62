-- A document's sentences in order. In `words`, 0 stands for punctuation and ends each sentence.
-- The other lists run beside it, or are null.
create or replace table _collodb.sentences (
    doc bigint not null,
    sentence integer not null,
    words integer[] not null,
    -- Ids in the table `words`, or 0 for none.
    forms integer[],
    lemmas integer[],
    tags integer[],
    relations integer[],
    -- How far off each token's head is; 0 for the root.
    heads integer[],
    -- The bytes of `text` at which each ready-made token starts and ends.
    starts integer[],
    ends integer[],
    text varchar not null using compression zstd
);

-- Every string that a token column names. Those that are counted have a `freq`.
create or replace table _collodb.words (
    id integer not null,
    -- Most reads scan this column, which takes three times as long if it is compressed.
    word varchar not null using compression uncompressed,
    -- The id of the word without its elided function word.
    bare integer not null,
    -- How a stem is shown.
    label varchar,
    is_number boolean not null,
    -- The languages that have it as a function word; null if none has.
    listed_in varchar[],
    freq bigint not null,
    doc_freq bigint not null,
    -- Bits for how its parts begin, which spare a search most of the strings.
    initials ubigint not null
);
insert into _collodb.words values (0, '', 0, null, false, null, 0, 0, 0);

-- Under `distinct_sentences`, one row a sentence that has words. Of those with the same digest, the
-- first by `doc_id` is counted, and the others are copies.
create table _collodb.wordings (
    digest blob not null,
    doc bigint not null,
    sentence integer not null,
    size integer not null,
    is_copy boolean not null
);

-- The token columns of each copy. Its row of `sentences` has only its text and the final 0.
create table _collodb.copies as select * exclude (text) from _collodb.sentences;
