-- A word, and its forms behind an elided function word: appel, d'appel, l'appel.
select id
from _collodb.words
where word = $key or (
    ends_with(word, '''' || $key)
    and lower(word[:-length($key) - 2]) in (select word from _collodb.stop_lists)
);
