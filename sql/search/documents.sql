-- The documents `$within`, each with the place of its language among `$languages`, or else the first.
select doc, tokens, coalesce(list_position($languages, language) - 1, 0)::tinyint as language
from query_table($within);
