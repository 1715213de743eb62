-- How many documents have each kind of value in a metadata field: an integer, a day-first date...
create table _collodb.field_kinds (
    field varchar not null,
    kind varchar not null,
    documents bigint not null
);
