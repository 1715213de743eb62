-- One row a match of a pattern. `position` counts the words of its sentence from 1.
create or replace macro _collodb.hits(pattern_ids) as table
select doc, sentence, words, n, unnest(starts) as position
from _collodb.matches(pattern_ids);
