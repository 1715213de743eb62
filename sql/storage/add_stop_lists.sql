delete from _collodb.stop_lists;
insert into _collodb.stop_lists
select language, unnest(string_split(words, ' '))
from (select unnest(?) as language, unnest(?) as words)
order by all;
