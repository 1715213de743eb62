-- The phrases that the user has blocked or allowed, spelt as in the views.
create table _collodb.decisions (
    phrase varchar not null,
    is_allowed boolean not null
);
