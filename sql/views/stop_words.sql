-- One row a stop word in force for the documents of a language.
create or replace view _collodb.stop_words as
select language, word
from _collodb.stop_lists
semi join _collodb.languages using (language)
where not (select is_whole from _collodb.own_stop_words)
union
select language, unnest(words) from _collodb.languages, _collodb.own_stop_words;
