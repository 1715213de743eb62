-- How often a term must occur, unless the user says. A small corpus has many of its terms only once.
create or replace macro _collodb.term_floor(tokens) as if(tokens < 200000, 1, 2);
