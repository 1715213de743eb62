-- The names that the user had given to objects of their own before collodb came to want them.
-- Collodb's view or macro of that name is not installed.
create table _collodb.ceded (
    kind varchar not null,
    name varchar not null
);
