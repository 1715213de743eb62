-- The phrases that the user has blocked or allowed, spelt as in the views.
create table _collodb.decisions (
    phrase varchar not null,
    is_allowed boolean not null
);

-- How a word behaves in the documents of each language: how often it stands where a noun would,
-- where a verb would, and before punctuation. `familiar` adds up its familiarity in hundredths.
create table _collodb.habits_runs (
    run integer not null,
    word integer not null,
    language varchar,
    freq bigint not null,
    nominal bigint not null,
    verbal bigint not null,
    final bigint not null,
    familiar bigint not null
);
