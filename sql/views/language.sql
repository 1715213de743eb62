-- One row: the language that most of the corpus is in.
create or replace view _collodb.language as
select language from _collodb.languages where detected is null;
