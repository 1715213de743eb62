-- The words that are stop words in any of `$languages`.
select id
from _collodb.words
where id in (select word from _collodb.word_languages_runs)
    and list_has_any(listed_in, $languages)
    and not (select is_whole from _collodb.own_stop_words)
union all
select id
from _collodb.words
where lower(coalesce(label, word)) in (select unnest(words) from _collodb.own_stop_words);
