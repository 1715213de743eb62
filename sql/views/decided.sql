-- One row a phrase that the user has decided on: saved, or as a line of several stop words.
create or replace view _collodb.decided as
from _collodb.decisions
union all
select distinct phrase, false
from (select unnest(words) as phrase from _collodb.own_stop_words)
where ' ' in phrase and phrase not in (select phrase from _collodb.decisions);
